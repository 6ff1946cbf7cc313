"""The words of tables.toml, and the forms in which headers and cells are compared with them."""

import re
import tomllib
import unicodedata

from zsnlu.paths import RESOURCES
from zsnlu.text.normal import normalize

_WORDS = tomllib.loads((RESOURCES / "language" / "tables.toml").read_text(encoding="utf-8"))
_HEADERS, _CELLS, EXCEL = _WORDS["headers"], _WORDS["cells"], _WORDS["excel"]


def _patterns(section: str, names: str) -> list[re.Pattern[str]]:
    return [re.compile(_WORDS[section][name]) for name in names.split()]


NAMES = [re.compile(f"(?:{pattern}){_HEADERS['qualifiers']}") for pattern in _HEADERS["names"]]
OTHER_NAMES, ATTRIBUTES, REMARKS, READINGS, ALIASES, ALIAS_PADDING = _patterns(
    "headers", "other_names attributes remarks readings aliases alias_padding"
)
CODES, NOT_CODES, PARENTS, PERIODS = _patterns("headers", "codes not_codes parents periods")
NOUN_ENDINGS, TITLE_NOISE, TITLE_ENDINGS, MEANINGLESS, LEDGERS = _patterns(
    "subjects", "noun_endings title_noise title_endings meaningless ledgers"
)
TOTALS, COUNTS, NOTES, STAMPS, TITLES, MARKS, PERIOD_CELLS = _patterns(
    "cells", "totals counts notes stamps titles marks periods"
)
MEASURES, GROUPS, CORNERS = _patterns("headers", "measures groups corners")
AVERAGES, WHOLES, TOTAL_ENDINGS, TOTAL_HINT, PLACES = _patterns("totals", "averages wholes endings hint places")
NOTE_LABEL, LABELS, SENTENCES, CAPTION_MARKS, NUMBERED = _patterns(
    "cells", "note_label labels sentences caption_marks numbered"
)
UNITS, UNIT_LABEL, STATED_UNIT, UNITLESS, MONEY, MONEY_HEADERS, NOT_MONEY = _patterns(
    "units", "units label stated unitless money money_headers not_money"
)
NAME, CAPTION_HEADERS, TOTAL = _HEADERS["name"], _HEADERS["captions"], _WORDS["totals"]["label"]
NO_VALUE = frozenset(_CELLS["no_value"])
ANY_ROW: str = _WORDS["subjects"]["any_row"]
UNNAMED: str = _HEADERS["unnamed"]
DITTOS, NO_ALIAS = frozenset(_CELLS["dittos"]), frozenset(_CELLS["no_alias"])
# A number, date, time, telephone number or address on the web.
VALUE = re.compile(r"\W*\d[\W\d]*|https?://\S+|[^\s@]+@[^\s@.]+\.[\w.-]+")
_YEAR_OR_ORDINAL = re.compile(r"(?:19|20)\d\d|\d\d?")


def key(text: str) -> str:
    return re.sub(r"[\W_]", "", normalize(text))


def spelling(cell: str) -> str:
    """The form in which two tables' codes and names are compared."""
    return "".join(unicodedata.normalize("NFKC", cell).lower().split())


def name_rank(header: str) -> int | None:
    """How surely a header heads names; lower is surer."""
    return next((rank for rank, pattern in enumerate(NAMES) if pattern.fullmatch(key(header))), None)


def is_period(cell: str) -> bool:
    return bool(PERIOD_CELLS.fullmatch(normalize(cell[:40])))


def is_data(cell: str) -> bool:
    """Whether a cell is a value that would not head a column."""
    return bool(VALUE.fullmatch(cell)) and not _YEAR_OR_ORDINAL.fullmatch(cell)
