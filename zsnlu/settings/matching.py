"""Find the rules that apply while one KB is read, and tell afterwards which never did."""

import re
import tomllib
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from zsnlu.errors import ZsnluError
from zsnlu.paths import RESOURCES
from zsnlu.settings.rules import ANY_TABLE, NO_SETTINGS, Rule, Settings, Topic, spelling

T = TypeVar("T")
UNTITLED = ""  # a lone DataFrame or an rdflib.Graph, which goes by any name
_PRIVATE = re.compile(tomllib.loads((RESOURCES / "language" / "privacy.toml").read_text(encoding="utf-8"))["headers"])


def titles_of(sheets: Iterable[str], files: Iterable[str]) -> list[str]:
    """What the settings may call a table."""
    stems = (name for file in files for name in (Path(file.removesuffix(".gz")).stem, file))
    return list(dict.fromkeys(filter(None, (*sheets, *stems)))) or [UNTITLED]


def names_table(name: str, titles: Collection[str]) -> bool:
    return name == ANY_TABLE or UNTITLED in titles or spelling(name) in map(spelling, titles)


def looks_private(header: str) -> bool:
    return bool(_PRIVATE.search(spelling(header).replace("_", "")))


class Matcher:
    """A table goes by several `titles`, and a column or a cell by several `names`."""

    def __init__(self, settings: Settings = NO_SETTINGS) -> None:
        self.settings = settings
        self.graph_titles: list[str] = []  # of the RDF that was read
        self.headers: set[str] = set()  # of the tables that were read
        self.partly_hidden: list[str] = []  # predicates that are hidden for some classes only
        self.hides_things = False  # that only hidden predicates led to
        self._hidden: list[dict[str, Any]] = []
        self._used: set[Rule] = set()
        self._rules: dict[Topic, dict[str, list[Rule]]] = {}
        for rule in settings.rules:
            self._rules.setdefault(rule.topic, {}).setdefault(spelling(rule.target), []).append(rule)

    def has(self, topic: Topic) -> bool:
        return topic in self._rules

    def candidates(self, topic: Topic, names: Iterable[str]) -> list[Rule]:
        rules = self._rules.get(topic)
        return [rule for name in dict.fromkeys(map(spelling, names)) for rule in rules.get(name, ())] if rules else []

    def use(self, rule: Rule) -> None:
        self._used.add(rule)

    def pick(self, topic: Topic, columns: Mapping[T, Iterable[str]], titles: Collection[str]) -> T | None:
        """The one of a table's columns that a rule names."""
        found = [(rule, column) for column, names in columns.items() for rule in self.find(topic, names, titles)]
        return min(found, key=lambda pair: pair[0].table == ANY_TABLE)[1] if found else None

    def find(self, topic: Topic, names: Iterable[str], titles: Collection[str] = ()) -> list[Rule]:
        """Those for this very table come first."""
        found = [rule for rule in self.candidates(topic, names) if names_table(rule.table, titles)]
        self._used.update(found)
        return sorted(found, key=lambda rule: rule.table == ANY_TABLE)

    def aliases(self, topic: Topic, names: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(alias for rule in self.find(topic, names) for alias in rule.values))

    def hides(self, names: list[str], titles: list[str], is_private: bool) -> bool:
        """Whether to drop a column. The first of its names and titles are those to report."""
        hidden, shown = self.find(Topic.HIDE, names, titles), self.find(Topic.SHOW, names, titles)
        if not hidden and (shown or not is_private):
            return False
        if (found := {"table": titles[0], "column": names[0], "by_default": not hidden}) not in self._hidden:
            self._hidden.append(found)
        return True

    def check_hidden(self) -> None:
        for rule in self.settings.rules:
            if rule.topic == Topic.HIDE and rule not in self._used:
                raise ZsnluError(
                    f'{self.settings.place(rule.keys)}: there is no column "{rule.target}" in a table "{rule.table}" '
                    "to hide. If either was renamed, write its new name; if it is gone, delete the entry. "
                    "Nothing was loaded, as the column might have become public."
                )

    def outcome(self) -> dict[str, Any]:
        """The columns that were hidden, and the numbers of the rules that matched nothing."""
        unmatched = [number for number, rule in enumerate(self.settings.rules) if rule not in self._used]
        hiding = {"hidden": self._hidden, "partly_hidden": self.partly_hidden, "hides_things": self.hides_things}
        return hiding | {"unmatched": unmatched}


def word_unmatched(settings: Settings, rule: Rule) -> str:
    what = {Topic.VALUE_ALIAS: "cell", Topic.JOIN: "join from"}.get(rule.topic, "column")
    home = f' in a table "{rule.table}"' * (rule.table != ANY_TABLE)
    to = f' to "{", ".join(rule.values)}"' * bool(rule.topic == Topic.JOIN and rule.values)
    return (
        f'{settings.place(rule.keys)}: the data has no {what} "{rule.target}"{home}{to}, or it is hidden, '
        "so this entry does nothing. Correct it or delete it."
    )
