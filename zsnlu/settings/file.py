"""Read and check a settings file."""

import os
import tomllib
from collections.abc import Collection, Iterator
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from zsnlu.errors import ZsnluError
from zsnlu.settings.rules import ANY_TABLE, NO_SETTINGS, Keys, Rule, Settings, Topic, spelling
from zsnlu.storage import read_text

FORMAT = 1
LARGEST = 4 << 20
KINDS = (
    "code", "amount", "date", "clock", "hours", "days", "mark", "list", "address", "coordinate", "phone", "url",
    "category", "text", "prose", "question", "answer",
)  # fmt: skip
_ONE_COLUMN, _COLUMNS = (Topic.NAME, Topic.DEFAULT, Topic.PRICE), (Topic.HIDE, Topic.SHOW)
_ALIASES = (Topic.COLUMN_ALIAS, Topic.VALUE_ALIAS)


class _Checker:
    def __init__(self, source: Settings) -> None:
        self.source = source

    def error(self, keys: Keys, text: str) -> ZsnluError:
        return ZsnluError(f"{self.source.place(keys)}: {text}")

    def choose(self, keys: Keys, word: str, known: Collection[str], what: str) -> None:
        if word not in known:
            close = "".join(f'Did you mean "{other}"? ' for other in get_close_matches(word, list(known), 1))
            raise self.error(keys, f'"{word}" is not {what}. {close}Use one of {", ".join(known)}.')

    def section(self, keys: Keys, given: Any, known: Collection[str] = ()) -> dict[str, Any]:
        if not isinstance(given, dict):
            raise self.error(keys, f"{keys[-1]} must be a section. Begin it with a line [{'.'.join(keys)}].")
        for key in given if known else ():
            self.choose((*keys, key), key, known, f"a key of [{'.'.join(keys)}]" if keys else "a section")
        return given

    def text(self, keys: Keys, given: Any) -> str:
        if not isinstance(given, str):
            raise self.error(keys, f'{keys[-1]} must be one text. Put it in quotes: "…".')
        return given.strip()

    def texts(self, keys: Keys, given: Any) -> tuple[str, ...]:
        given = [given] if isinstance(given, str) else given
        if not isinstance(given, list) or not all(isinstance(item, str) and spelling(item) for item in given):
            raise self.error(keys, f'{keys[-1]} must be a list of texts, none empty. Write "{keys[-1]}" = ["…", "…"].')
        return tuple(item.strip() for item in given)

    def join(self, keys: Keys, given: Any) -> tuple[str, ...]:
        if given is False:
            return ()
        if given is True or len(found := self.texts(keys, given)) not in (1, 2):
            raise self.error(keys, 'this is no join. Give "table", ["table", "column"] or false.')
        return found

    def table(self, table: str, given: Any) -> Iterator[Rule]:
        topics = (*_ONE_COLUMN, *_COLUMNS, Topic.KIND, Topic.JOIN)
        for key, value in self.section(("tables", table), given, topics).items():
            topic, keys = Topic(key), ("tables", table, key)
            if topic in _ONE_COLUMN:
                yield Rule(topic, table, self.text(keys, value), (), keys)
            elif topic in _COLUMNS:
                yield from (Rule(topic, table, header, (), keys) for header in self.texts(keys, value))
            else:
                for header, said in self.section(keys, value).items():
                    own = (*keys, header)
                    if topic == Topic.KIND:
                        self.choose(own, self.text(own, said), KINDS, "a kind of column")
                    yield Rule(topic, table, header, self.join(own, said), own)

    def rules(self, entries: dict[str, Any]) -> Iterator[Rule]:
        for table, given in self.section(("tables",), entries.get("tables", {})).items():
            yield from self.table(table, given)
        for topic, given in self.section(("aliases",), entries.get("aliases", {}), _ALIASES).items():
            for target, aliases in self.section(("aliases", topic), given).items():
                keys = "aliases", topic, target
                yield Rule(Topic(topic), ANY_TABLE, target, self.texts(keys, aliases), keys)


def parse_settings(text: str, path: Path) -> Settings:
    try:
        entries = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ZsnluError(
            f'{path} is not TOML: {error}. Put Japanese keys and all texts in quotes ("…"), '
            "and type quotes, brackets, commas and spaces in half width."
        ) from error
    checker = _Checker(Settings(path=str(path), text=text))
    if (version := entries.get("format", FORMAT)) != FORMAT:
        remedy = "Upgrade zsnlu" if isinstance(version, int) and version > FORMAT else f"Write format = {FORMAT}"
        raise checker.error(("format",), f"the format is {version!r}, and this zsnlu reads {FORMAT}. {remedy}.")
    checker.section((), entries, ("format", "tables", "aliases", "messages"))
    messages = checker.section(("messages",), entries.get("messages", {}), ("fallback",))
    fallback = checker.text(("messages", "fallback"), messages.get("fallback", ""))
    return replace(checker.source, rules=tuple(checker.rules(entries)), fallback=fallback)


def read_settings(path: str | os.PathLike[str] | None) -> Settings:
    if path is None:
        return NO_SETTINGS
    if not (path := Path(path)).exists():
        raise ZsnluError(f"there is no settings file {path}. Check the path, or write one with `zsnlu kb init`.")
    if path.stat().st_size > LARGEST:
        raise ZsnluError(
            f"{path} is over {LARGEST >> 20} MiB, the limit for settings. Check that it is the right file."
        )
    return parse_settings(read_text(path), path)
