"""A KB as rows and typed columns, be it a spreadsheet or a graph."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

import numpy as np

from zsnlu.kb.rows import RowSet, row_set

YES, NO, UNKNOWN = 1, 0, -1


class Kind(StrEnum):
    NAME = "name"
    CODE = "code"  # also digits that are no amount: postcodes, extensions, bar codes
    LINK = "link"  # other rows
    AMOUNT = "amount"
    DATE = "date"
    CLOCK = "clock"  # one time of day
    HOURS = "hours"  # from one time of day to another, perhaps with breaks and days
    DAYS = "days"  # days of the week or month, open or closed
    MARK = "mark"  # yes or no
    LIST = "list"
    ADDRESS = "address"
    COORDINATE = "coordinate"
    PHONE = "phone"
    URL = "url"  # also e-mail addresses
    CATEGORY = "category"  # short text that rows share
    TEXT = "text"
    PROSE = "prose"
    QUESTION = "question"
    ANSWER = "answer"


@dataclass(frozen=True)
class Profile:
    """What a column holds, decided once from its header and all its cells."""

    kind: Kind
    dimension: str = ""  # of `low` and `high`, as in `Amount`; empty for bare numbers
    unit: str = ""  # as the owner wrote it: 千円
    size: float = 1.0  # of that unit, in the dimension's base unit
    unit_in_cells: bool = False
    per: str = ""
    tax: str = ""  # "included" or "excluded", of `low` and `high`
    blank_means_no: bool = False  # a column of ticks
    money: bool = False  # by its unit or its header, even where the scale is not known
    closed: bool = False  # its days are those on which the row is closed


@dataclass(frozen=True, eq=False)
class Column:
    """The arrays have an entry for each filled cell, in the order of the rows. A row may have several."""

    number: int
    predicate: int | None  # None for names
    table: int | None  # None in a graph, where things of any class may have it
    label: str
    profile: Profile
    rows: np.ndarray
    terms: np.ndarray
    facts: np.ndarray  # -1 for names
    low: np.ndarray  # an inclusive interval, or NaN where the cell states no amount, date or time
    high: np.ndarray
    truth: np.ndarray  # whether the row "has" it: ○, あり, 12台 against ×, なし, 0; else UNKNOWN
    targets: np.ndarray  # the row that the cell refers to, or -1
    parts: tuple["Column", ...] = field(default=(), kw_only=True)  # if it is several read as one
    typed: str = field(default="", kw_only=True)  # "number" or "date", if SPARQL reads every value as `low` does
    told: tuple[str, Kind | None, Kind | None] = field(default=("", None, None), kw_only=True)  # see `reader_of`
    presumed: RowSet = field(default=0, kw_only=True)  # if the cells are a sample, the rows that may have one

    @property
    def kind(self) -> Kind:
        return self.profile.kind

    @cached_property
    def holders(self) -> RowSet:
        return row_set(self.rows) | self.presumed


@dataclass(frozen=True, eq=False)
class Table:
    """A sheet, or a class of a graph with its subclasses. Things of no class form a table with no names."""

    number: int
    names: list[str]  # what its rows are called
    classes: list[int]  # as terms
    rows: RowSet  # without the totals
    totals: RowSet
    columns: list[Column]  # those that some row fills, in the sheet's order
    name: Column | None
    code: Column | None
    keys: list[Column]  # with the name, they tell the rows apart
    place: tuple[Column, Column] | None  # latitude and longitude, in `low` of the first and `high` of the second
    faq: tuple[Column, Column] | None  # question and answer
    periods: list[tuple[Column, Column]]  # columns of dates or of times that give a start and its end
    default: Column | None = None  # what a bare name asks for, if the settings say
    price: Column | None = None  # what いくら asks for, if the settings say
