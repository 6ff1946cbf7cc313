"""Add and remove aliases in a settings file, keeping its comments and layout."""

import os
import threading
from pathlib import Path
from typing import Any

from zsnlu.errors import UsageError, ZsnluError
from zsnlu.settings.file import FORMAT, parse_settings, read_settings
from zsnlu.settings.rules import Topic, spelling
from zsnlu.storage import write_atomically

StrPath = str | os.PathLike[str]
_EDITING = threading.Lock()


def _changed(text: str, topic: Topic, target: str, alias: str, wanted: bool) -> str:
    import tomlkit  # only an editor needs it

    document: Any = tomlkit.parse(text)
    entries = document.get("aliases", {}).get(topic, {})
    keys = [key for key in entries if spelling(key) == spelling(target)]
    lists = {key: [entries[key]] if isinstance(entries[key], str) else entries[key] for key in keys}
    holding = [key for key, aliases in lists.items() if spelling(alias) in map(spelling, aliases)]
    if wanted and not keys:
        aliases = document.setdefault("aliases", tomlkit.table(is_super_table=True))
        if topic in aliases:
            aliases[topic][target] = [alias]
        else:
            aliases[topic.value] = {target: [alias]}
    elif wanted and not holding:
        lists[keys[0]].append(alias)
        entries[keys[0]] = lists[keys[0]]
    for key in holding * (not wanted):
        for found in [other for other in lists[key] if spelling(other) == spelling(alias)]:
            lists[key].remove(found)
        if lists[key] or "#" in entries[key].trivia.comment + entries[key].as_string():
            entries[key] = lists[key]
        else:
            del entries[key]
    return tomlkit.dumps(document)


def _edit(given: StrPath, topic: Topic, target: str, alias: str, wanted: bool) -> bool:
    if not spelling(target) or not spelling(alias):
        raise UsageError("an alias or what it stands for is empty. Give both.")
    target, alias = (text.strip().encode(errors="replace").decode() for text in (target, alias))
    path = Path(given).resolve()  # a link stays a link
    with _EDITING:
        before = read_settings(given).text if path.exists() else f"format = {FORMAT}\n"
        if (after := _changed(before, topic, target, alias, wanted)) == before:
            return False
        parse_settings(after, path)
        try:
            write_atomically(path, after, path.stat().st_mode & 0o777 if path.exists() else 0o666)
        except OSError as error:
            raise ZsnluError(f"cannot write {given}: {error.strerror}. Check its folder's permissions.") from error
    return True


def add_column_alias(path: StrPath, target: str, alias: str) -> bool:
    """Each of these four returns whether it changed the file, which adding creates if need be."""
    return _edit(path, Topic.COLUMN_ALIAS, target, alias, wanted=True)


def add_value_alias(path: StrPath, target: str, alias: str) -> bool:
    return _edit(path, Topic.VALUE_ALIAS, target, alias, wanted=True)


def remove_column_alias(path: StrPath, target: str, alias: str) -> bool:
    return _edit(path, Topic.COLUMN_ALIAS, target, alias, wanted=False)


def remove_value_alias(path: StrPath, target: str, alias: str) -> bool:
    return _edit(path, Topic.VALUE_ALIAS, target, alias, wanted=False)
