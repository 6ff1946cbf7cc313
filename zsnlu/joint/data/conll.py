"""CoNLL files: a token a line, with its IOB tag in the last column."""

import logging
import re
import unicodedata
from itertools import groupby
from pathlib import Path

from zsnlu.errors import ZsnluError
from zsnlu.joint.data.examples import Example, Slot
from zsnlu.storage import read_text

log = logging.getLogger(__name__)

INTENT_COMMENT = re.compile(r"#\s*intent\s*[=:](.*)")
TAG = re.compile(r"O|[BI]-.+")
QUOTED = re.compile(r'".+"')
QUOTED_MARKS = ('""""', '","')

Line = tuple[int, str]


def read_conll(path: Path) -> list[Example]:
    lines = enumerate(map(str.strip, read_text(path).splitlines()), 1)
    blocks = (list(block) for filled, block in groupby(lines, lambda x: bool(x[1])) if filled)
    return [_example(path, b) for b in blocks if not all(_is_comment(line) for _, line in b)]


def _is_comment(line: str) -> bool:
    columns = _columns(line)
    is_hash_token = len(columns) == 2 and TAG.fullmatch(columns[1])
    return line.startswith("#") and not is_hash_token


def _columns(line: str) -> list[str]:
    columns = [column.strip() for column in line.split("\t")] if "\t" in line else line.split()
    # A spreadsheet quotes every cell, or the marks that CSV reserves. Other quotes belong to the token.
    all_quoted = all(map(QUOTED.fullmatch, columns))
    return [c[1:-1].replace('""', '"') if all_quoted or c in QUOTED_MARKS else c for c in columns]


def _example(path: Path, block: list[Line]) -> Example:
    origin = f"{path}, line {block[0][0]}"
    text, intents, slots, open_slot = "", set[str](), list[Slot](), ""
    for number, line in block:
        where = f"{path}, line {number}"
        if _is_comment(line):
            if named := INTENT_COMMENT.match(line):
                if text and number < block[-1][0]:
                    raise ZsnluError(f"{where}: a second utterance starts here. Put a blank line above it.")
                intents.add(named[1].strip())
            continue
        token, intent, tag = _row(line, where)
        intents.update([intent] if intent else [])
        start = len(text) + _needs_space(text, token)
        text = text.ljust(start) + token
        name = tag[2:]
        if tag[0] == "I" and name == open_slot:
            start = slots.pop().start
        elif tag[0] == "I":
            log.warning("%s: %s continues no slot, so it starts one.", where, tag)
        if name:
            slots.append(Slot(name, start, len(text)))
        open_slot = name
    if len(intents) != 1:
        raise ZsnluError(
            f"{origin}: this utterance has {len(intents)} intents. Put one `# intent = NAME` "
            "line above each utterance and a blank line below it."
        )
    return Example(text, intents.pop(), tuple(slots), origin)


def _row(line: str, where: str) -> tuple[str, str, str]:
    """The token, the intent if the row has one, and the tag."""
    match _columns(line):
        case [token, tag] if TAG.fullmatch(tag):
            return token, "", tag
        case [number, token, tag] if number.isdigit() and TAG.fullmatch(tag):
            return token, "", tag
        case [number, token, intent, tag] if number.isdigit() and TAG.fullmatch(tag):
            return token, intent, tag
    raise ZsnluError(
        f"{where}: cannot read {line[:60]!r}. Write the columns `token tag` or "
        "`number token [intent] tag`, where a tag is O, B-slot or I-slot."
    )


def _needs_space(text: str, token: str) -> bool:
    """Japanese is typed without the spaces that its tokens would suggest."""
    neighbours = text[-1:] + token[:1]
    return bool(text) and all(unicodedata.east_asian_width(c) not in "WFH" for c in neighbours)
