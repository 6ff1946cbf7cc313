"""Make one table of two that describe the same things."""

from dataclasses import replace

from zsnlu.kb.tables import words
from zsnlu.kb.tables.joins import Target, headers_agree, targets
from zsnlu.kb.tables.keys import Identity, is_ledger, is_serial
from zsnlu.kb.tables.names import Rank, rank_of
from zsnlu.kb.tables.subjects import noun
from zsnlu.kb.tables.table import Column, Table, Total
from zsnlu.kb.tables.words import key, spelling

Pairs = dict[int, int]  # a row of the second table -> the same thing's row in the first


def _same_kind(first: Target, second: Target) -> bool:
    ours, theirs = first.column, second.column
    if first.is_code != second.is_code or not (ours.is_unique and theirs.is_unique):
        return False
    if is_serial(ours) and not (noun(ours.own_header) and noun(theirs.own_header)):
        return False
    if key(ours.header) == key(theirs.header) or headers_agree(theirs, first) or headers_agree(ours, second):
        return True
    return not first.is_code and not (noun(ours.own_header) and noun(theirs.own_header))


def _agree(ours: Column, theirs: Column, pairs: Pairs) -> bool:
    both = ((ours.cells[our_row], theirs.cells[their_row]) for their_row, our_row in pairs.items())
    return all(a == b or not a or not b or spelling(a) == spelling(b) for a, b in both)


def _twins(first: Table, ours: Identity, second: Table, theirs: Identity) -> dict[Column, Column]:
    """The second table's columns that say what one of the first says."""
    by_header = {column.header: column for column in first.columns}
    twins = {column: by_header[column.header] for column in second.columns if column.header in by_header}
    if ours.name and theirs.name and ours.name is not ours.code and theirs.name is not theirs.code:
        twins[theirs.name] = ours.name
    if ours.code and theirs.code and not is_serial(ours.code) and not is_serial(theirs.code):
        twins[theirs.code] = ours.code
    return twins


def _says_little(column: Column) -> bool:
    """Row numbers and remarks differ between two files about the same things."""
    is_row_number = is_serial(column) and not noun(column.own_header)
    return is_row_number or bool(words.REMARKS.search(key(column.header)))


def _combined(first: Table, second: Table, twins: dict[Column, Column], pairs: Pairs) -> Table:
    added = [row for row in range(second.size) if row not in pairs]
    places = pairs | {row: first.size + count for count, row in enumerate(added)}
    columns = {column: replace(column, cells=column.cells + [""] * len(added)) for column in first.columns}
    for column in second.columns:
        blank = replace(
            column, position=first.columns[-1].position + column.position, cells=[""] * (first.size + len(added))
        )
        cells = columns.setdefault(twins.get(column, column), blank).cells
        for row, cell in enumerate(column.cells):
            cells[places[row]] = cells[places[row]] or cell
    moved = {column.position: columns[twins.get(column, column)].position for column in second.columns}
    totals = list(first.totals)
    for total in second.totals:
        cells_of_total = {moved[position]: cell for position, cell in total.cells.items() if position in moved}
        same = [place for place, other in enumerate(first.totals) if other.label == total.label]
        if len(same) == 1:
            totals[same[0]] = Total(total.label, cells_of_total | totals[same[0]].cells)
        else:
            totals.append(Total(total.label, cells_of_total))
    return replace(first, columns=list(columns.values()), totals=totals, titles=first.titles + second.titles,
                   subjects=first.subjects + second.subjects, files=first.files + second.files,
                   notes=first.notes + second.notes)  # fmt: skip


def merged(first: Table, ours: Identity, second: Table, theirs: Identity) -> Table | None:
    """The two as one, if most rows of the smaller are in the other and nothing that both say differs."""
    if first.grid.declared_joins or second.grid.declared_joins:
        return None
    if is_ledger(first, ours.code) != is_ledger(second, theirs.code):
        return None
    for home in targets(first, ours):
        for other in (other for other in targets(second, theirs) if _same_kind(home, other)):
            pairs = {row: home.rows[cell] for cell, row in other.rows.items() if cell in home.rows}
            if 2 * len(pairs) <= min(first.size, second.size):
                continue
            twins = _twins(first, ours, second, theirs) | {other.column: home.column}
            differing = [column for column, twin in twins.items() if not _agree(twin, column, pairs)]
            # A text column that only stands in for a name is no reason to keep the two apart.
            if all(_says_little(c) or (c.header != twins[c].header and rank_of(c) >= Rank.UNKNOWN) for c in differing):
                return _combined(first, second, {c: twin for c, twin in twins.items() if c not in differing}, pairs)
    return None
