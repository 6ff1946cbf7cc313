"""Finding the amounts in a text, and joining the two ends of a range."""

import math
import re
from dataclasses import replace
from functools import cache

from zsnlu.text.dates import DAYS_IN_LEAP_YEAR, MINUTES_IN_DAY, TIMES_OF_DAY, read_clock, read_date
from zsnlu.text.numerals import KANJI_NUMERALS, NUMBER, NUMERAL
from zsnlu.text.quantities import read_quantity, suffix_word
from zsnlu.text.units import KANJI, Amount, Found, ambiguous, any_of, any_word, by_word, periods, readings, table, words

_CYCLES = {"clock": MINUTES_IN_DAY, "day of year": DAYS_IN_LEAP_YEAR}


class _Patterns:
    def __init__(self) -> None:
        openers = [*periods(), *by_word("eras"), *table("rates"), *table("currency_signs"), *by_word("spoken")]
        for name in ("minus", "before_christ", *TIMES_OF_DAY):
            openers += words(name)
        initials = re.escape("".join(sorted({word[0] for word in openers})))
        # Never within a code (x7, 3-12) or a vague number (数百).
        self.start = re.compile(
            rf"(?<![a-z0-9])(?<![a-z0-9][-.])(?:(?<!{NUMERAL})(?<![{''.join(words('vague'))}]){NUMERAL}|[{initials}])"
        )
        self.code = re.compile(r"0[0-9]|[0-9]+[a-z]?-[0-9]|[0-9.]{24}|[0-9]+\.[0-9]+\.[0-9]")
        self.idiom = re.compile(any_word("idioms") + f"(?![間線目]|{NUMERAL})")
        self.word_goes_on = re.compile(f"(?!{suffix_word()}|[前後分台間]){KANJI}")
        self.large_number = re.compile(".+[百千万億兆].*|[百千].+")
        self.range_mark = re.compile(f" ?{any_of(words('range'))} ?")
        self.spoken = re.compile(any_of(by_word("spoken")))
        self.band = re.compile(f"台(?!{KANJI})|台(?=[前後]半)")
        self.number = re.compile(NUMBER)


_patterns = cache(_Patterns)


@cache
def _any_numeral() -> re.Pattern[str]:
    return re.compile(f"[0-9{KANJI_NUMERALS}元]|{any_of(by_word('spoken'))}")


def find_amounts(normal: str) -> list[tuple[int, int, Amount]]:
    """The start, end and value of every amount in a normalised text. 「AからB」 is one range."""
    if not _any_numeral().search(normal):
        return []
    mentions = []
    position = 0
    while match := _patterns().start.search(normal, position):
        start, position = match.span()
        if (found := _read_range(normal, start)) and _is_amount(normal, start, *found):
            position, amount = found
            mentions.append((start, position, amount))
    return mentions


def _is_amount(text: str, start: int, end: int, amount: Amount) -> bool:
    patterns, written = _patterns(), text[start:end]
    if amount.dimension in ("date", *_CYCLES) and written[0] not in KANJI_NUMERALS:
        return True
    if any(character.isdigit() for character in written):
        is_code = patterns.code.match(text, start)
        is_range = amount.low < amount.high and not re.match("0[0-9]", written)
        return is_range or not (is_code or patterns.idiom.match(text, start))
    # Kanji numerals also spell words and names: 一番, 六本木, 九州.
    if patterns.idiom.match(text, start) and not amount.per:
        return False
    is_whole_word = not patterns.word_goes_on.match(text, end)
    return is_whole_word and bool(amount.dimension or patterns.large_number.fullmatch(written))


def _read(text: str, start: int) -> Found | None:
    try:
        found = read_date(text, start) or read_clock(text, start) or read_quantity(text, start)
    except ValueError:
        return None
    if not found and (word := _patterns().spoken.match(text, start)):
        amount = _read_whole(by_word("spoken")[word[0]])
        return (word.end(), amount) if amount else None
    return _with_band(text, *found) if found else None


def _with_band(text: str, end: int, amount: Amount) -> Found:
    """3000円台 runs up to 3999, and 10時台 up to 10:59."""
    if not _patterns().band.match(text, end) or amount.low != amount.high or amount.number < 1:
        return end, amount
    digits = f"{amount.number:.0f}"
    step = 10 ** (len(digits) - len(digits.rstrip("0")))

    def widened(one: Amount) -> Amount:
        width = 60 if one.dimension == "clock" else step * one.low / one.number
        return replace(one, high=math.nextafter(one.low + width, 0), other_readings=())

    return end + 1, ambiguous(*map(widened, readings(amount)))


def _read_whole(text: str) -> Amount | None:
    found = _read(text, 0)
    return found[1] if found and found[0] == len(text) else None


def _read_range(text: str, start: int) -> Found | None:
    first = _read(text, start)
    mark = first and _patterns().range_mark.match(text, first[0])
    second = mark and _read(text, mark.end())
    if not (first and mark and second):
        return first
    if mark[0] == "-" and not second[1].dimension:  # a postal code or a house number
        return first
    for opening, closing in _completions(text[start : first[0]], text[mark.end() : second[0]], first[1].dimension):
        low, high = _read_whole(opening), _read_whole(closing)
        if low and high and (joined := _join(low, high)):
            return second[0], joined
    return first


def _completions(opening: str, closing: str, opening_dimension: str) -> list[tuple[str, str]]:
    """The two ends, with what one leaves to the other filled in: 3~5万円, 4月1日~5日, 午後1時~3時."""
    number = _patterns().number
    if not opening_dimension and (match := number.search(closing)):
        unit = closing[match.end() :]
        multiplier = match[0][len(match[0].rstrip("千万億兆")) :] if opening[-1] not in "万億兆" else ""
        return [(opening + multiplier + unit, closing), (opening + unit, closing)]
    heads = [opening[: match.start()] for match in number.finditer(opening)]
    return [(opening, head + closing) for head in heads if head != "-"] + [(opening, closing)]


def _join(opening: Amount, closing: Amount) -> Amount | None:
    ranges = []
    for first in readings(opening):
        last = next((last for last in readings(closing) if last.dimension == first.dimension), None)
        if last and last.high >= first.low:
            ranges.append(Amount(first.low, last.high, first.dimension, first.number, first.per or last.per))
        elif last and (cycle := _CYCLES.get(first.dimension)):  # 11月~3月 lies in two years
            later = [other.high for other in readings(closing) if other.dimension == "clock" and other.high > first.low]
            high = later[0] if later else last.high + cycle
            ranges.append(replace(first, high=high, other_readings=()))
            if not later:
                ranges.append(replace(ranges[-1], low=first.low - cycle, high=last.high))
        elif first is opening:
            return None
    return ambiguous(*ranges)
