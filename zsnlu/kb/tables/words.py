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
OTHER_NAMES, ATTRIBUTES, MEASURES, REMARKS = _patterns("headers", "other_names attributes measures remarks")
READINGS, ALIASES, ALIAS_PADDING = _patterns("headers", "readings aliases alias_padding")
CODES, NOT_CODES, PARENTS, PERIODS = _patterns("headers", "codes not_codes parents periods")
GROUPS, CORNERS, FAMILY_NAME, GIVEN_NAME = _patterns("headers", "groups corners family_name given_name")
NAME, FULL_NAME, CAPTION_HEADERS, UNNAMED = (_HEADERS[name] for name in ("name", "full_name", "captions", "unnamed"))

NOUN_ENDINGS, TITLE_NOISE, TITLE_ENDINGS = _patterns("subjects", "noun_endings title_noise title_endings")
MEANINGLESS, LEDGERS, ROLES, PEOPLE = _patterns("subjects", "meaningless ledgers roles people")
ANY_ROW: str = _WORDS["subjects"]["any_row"]

TOTALS, COUNTS, MARKS, PERIOD_CELLS, NUMBERED = _patterns("cells", "totals counts marks periods numbered")
NOTES, NOTE_LABEL, STAMPS, TITLES = _patterns("cells", "notes note_label stamps titles")
LABELS, SENTENCES, CAPTION_MARKS = _patterns("cells", "labels sentences caption_marks")
DITTOS, NO_ALIAS, NO_VALUE = (frozenset(_CELLS[name]) for name in ("dittos", "no_alias", "no_value"))

TOTAL_HINT, TOTAL_ENDINGS, WHOLES, PLACES = _patterns("totals", "hint endings wholes places")
AVERAGES, EXTREMES = _patterns("totals", "averages extremes")
TOTAL: str = _WORDS["totals"]["label"]

UNITS, UNIT_LABEL, STATED_UNIT, UNITLESS = _patterns("units", "units label stated unitless")
MONEY, MONEY_HEADERS, NOT_MONEY = _patterns("units", "money money_headers not_money")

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
