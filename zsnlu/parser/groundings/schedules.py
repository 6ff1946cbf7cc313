"""Days and hours: open at, closed on, or held by a column of days."""

from collections.abc import Iterator

from zsnlu.kb.schema.columns import Kind
from zsnlu.parser.drafts import Grounding, Step, Workspace
from zsnlu.parser.utterance import TokenSet, token_set
from zsnlu.query.operators import Not, OnDay, OpenAt
from zsnlu.query.program import Rows
from zsnlu.text.amounts import readings
from zsnlu.text.days import Day
from zsnlu.text.operators import DAY_PARTS

_Moment = tuple[tuple[Day, ...], int | None, TokenSet, str]  # the days, the minute, their tokens and what they are


def _hours(space: Workspace) -> Iterator[tuple[int, TokenSet, str]]:
    utterance = space.utterance
    for (start, _), end, amount in utterance.amounts:
        bound, _, last = utterance.bound(end)
        tokens = token_set(start, last)
        for place, reading in enumerate(reading for reading in readings(amount) if reading.dimension == "clock"):
            before = bound in ("until", "below")  # open until nine is open a minute before
            yield int(reading.low) - before, tokens, f"{bound} {place} {reading.low < 7 * 60}"
    yield from ((DAY_PARTS[cue.name][1], cue.tokens, cue.name) for cue in utterance.found(*DAY_PARTS))


def _moments(space: Workspace) -> Iterator[_Moment]:
    hours = list(_hours(space))
    yield from (((), minute, tokens, f"hour {how}") for minute, tokens, how in hours)
    for span, time in dict(reversed(space.utterance.times)).items():  # the likelier reading of each
        if time.days:
            yield (
                time.days,
                time.minute,
                token_set(*span),
                "now" if time.minute is not None else f"days {min(len(time.days), 3)}",
            )
            yield from (
                (time.days, minute, token_set(*span) | tokens, f"day and hour {how}") for minute, tokens, how in hours
            )
    if not hours and not space.utterance.times and space.utterance.found("open"):
        now = space.utterance.now
        yield (Day(now.weekday(), now.toordinal()),), now.hour * 60 + now.minute, 0, "unsaid now"


def ground_schedules(space: Workspace) -> Iterator[Grounding]:
    utterance, schema = space.utterance, space.store.schema
    for days, minute, tokens, what in _moments(space):
        cues = utterance.found("open", "closed")[-2:]
        first = (tokens & -tokens).bit_length() - 1 if tokens else cues[0].start
        for every in (False, True)[: 1 + (len(days) > 1)]:
            for number, schedule in schema.schedules.items():
                table, readers = schema.tables[number], sum(map(space.reader, schedule.columns), ())
                for cue in [*cues, None] if tokens else cues:
                    node: Rows = OpenAt(table, days, minute, every)
                    node = Not(node) if cue and cue.name == "closed" else node
                    said = f"{cue.name} {cue.text}" if cue else "no cue"
                    flags: tuple[str, ...] = (
                        f"open {what} {every}",
                        f"open by {said}",
                        f"open {what.split()[0]} {cue and cue.name}",
                    )
                    taken = tokens | (cue.tokens if cue else 0)
                    step = Step(
                        (space.flags(*flags, f"open before {utterance.following(taken.bit_length())[1]}"),),
                        taken,
                        readers,
                    )
                    yield space.ground(node, table.rows, (first, taken.bit_length()), "open", step)
            window = space.window(first, tokens.bit_length(), after=6)
            columns = (
                [c for c in schema.columns if c.kind in (Kind.DAYS, Kind.HOURS)]
                if days and "hour" not in what and tokens
                else []
            )
            # A question on opening is never put to a column of closing days as it stands, nor the other way round.
            opposed = cues[0].name == "open" if len({cue.name for cue in cues}) == 1 else None
            for column in space.likeliest("on day", [c for c in columns if c.profile.closed != opposed], window, 3):
                flags = (
                    f"on day closed {column.profile.closed} {opposed} {bool(schema.schedules)}",
                    f"on {what} {every}",
                    f"on day of {min(len(columns), 3)}",
                    f"on day before {utterance.following(tokens.bit_length())[0]}",
                )
                step = space.use("on day", column, window, *flags)._replace(tokens=tokens)
                yield space.ground(
                    OnDay(column, days, every), column.holders, (first, tokens.bit_length()), "day", step
                )
