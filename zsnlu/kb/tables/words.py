"""The words of tables.toml, and the forms in which headers and cells are compared with them."""

import re
import tomllib

from zsnlu.paths import RESOURCES
from zsnlu.text.normal import normalize

_WORDS = tomllib.loads((RESOURCES / "language" / "tables.toml").read_text(encoding="utf-8"))
_HEADERS, _CELLS, EXCEL = _WORDS["headers"], _WORDS["cells"], _WORDS["excel"]
NAMES = [re.compile(f"(?:{pattern}){_HEADERS['qualifiers']}") for pattern in _HEADERS["names"]]
OTHER_NAMES, ATTRIBUTES, READINGS, ALIASES, ALIAS_PADDING = (
    re.compile(_HEADERS[name]) for name in ("other_names", "attributes", "readings", "aliases", "alias_padding")
)
TOTALS, COUNTS, NOTES, STAMPS, TITLES = (
    re.compile(_CELLS[name]) for name in ("totals", "counts", "notes", "stamps", "titles")
)
UNNAMED: str = _HEADERS["unnamed"]
DITTOS, NO_ALIAS = frozenset(_CELLS["dittos"]), frozenset(_CELLS["no_alias"])
# A number, date, time, telephone number or address on the web.
VALUE = re.compile(r"\W*\d[\W\d]*|https?://\S+|[^\s@]+@[^\s@.]+\.[\w.-]+")
_YEAR_OR_ORDINAL = re.compile(r"(?:19|20)\d\d|\d\d?")


def key(text: str) -> str:
    return re.sub(r"[\W_]", "", normalize(text))


def name_rank(header: str) -> int | None:
    """How surely a header heads names; lower is surer."""
    return next((rank for rank, pattern in enumerate(NAMES) if pattern.fullmatch(key(header))), None)


def is_data(cell: str) -> bool:
    """Whether a cell is a value that would not head a column."""
    return bool(VALUE.fullmatch(cell)) and not _YEAR_OR_ORDINAL.fullmatch(cell)
