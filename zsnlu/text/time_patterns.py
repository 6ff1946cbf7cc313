"""The patterns for expressions of time, built from times.toml."""

import re
from functools import cache

from zsnlu.text.days import SATURDAY, SUNDAY, Day, read_weekdays, time_words, weekday_pattern
from zsnlu.text.numerals import NUMERAL, SMALL_NUMBER
from zsnlu.text.units import any_of, by_word, each_word

_UNITS = ("day", "week", "month", "year", "fiscal_year")
WEEKEND = (Day(SATURDAY), Day(SUNDAY))
_NAMED_DAYS = {
    "workday": tuple(map(Day, range(SATURDAY))),
    "weekend": WEEKEND,
    "day_off": (*WEEKEND, Day(holiday=True)),
    "holiday": (Day(holiday=True),),
    "new_year": (Day(new_year=True),),
}


class TimePatterns:
    def __init__(self) -> None:
        said = time_words("patterns")
        self.offsets = {word: (unit, by) for unit in _UNITS for word, by in each_word(time_words(unit)).items()}
        self.moments, self.remainders = each_word(time_words("moments")), time_words("remainders")
        self.lengths = each_word(time_words("lengths") | time_words("fixed_lengths"))
        self.now, self.from_now, self.until_now = (text.split() for text in time_words("words").values())
        words = [*self.moments, *self.remainders, *self.now, *self.from_now, *self.until_now, *time_words("eras")]
        self.word = re.compile(f"(?<!{NUMERAL}){any_of(words)}(?!{NUMERAL}+[年.]|元年)")
        self.period = re.compile(any_of(self.offsets))
        self.own_edge = re.compile(f"(?<!{NUMERAL})(?<![今来先昨去週])(月|年度)(?={said['end']})")
        self.part = re.compile(
            rf"の?(?:(?P<month>{SMALL_NUMBER})月の?)?(?:(?P<day>{SMALL_NUMBER})日(?!間)|(?P<end>{said['end']})"
            rf"|(?P<part>{any_of(by_word('month_parts'))})|(?P<beginning>{said['beginning']}))?"
        )
        named = "|".join(f"(?P<{name}>{said[name]})" for name in _NAMED_DAYS)
        self.day = re.compile(f"{named}|(?<!{NUMERAL})(?![a-z]){weekday_pattern()}")
        self.pointer = re.compile(
            f"(?:(?P<period>{self.period.pattern})|(?P<next>{said['next']})|(?P<last>{said['last']})|{said['this']})の?$"
        )
        self.distance = re.compile(
            rf"(?:(?P<either>{said['either_way']})|(?P<past>{said['past']})|(?P<coming>{said['coming']}))?"
            rf"(?:(?<!{NUMERAL})(?<![月.])(?P<count>{NUMERAL}{{1,3}})(?P<unit>{any_of(each_word(time_words('lengths')))})"
            rf"(?P<half>半)?|(?P<fixed>{any_of(each_word(time_words('fixed_lengths')))}))"
            rf"(?:(?P<within>以内)|(?P<beyond>以上|より)?も?"
            rf"(?:(?P<later>{said['later']})|(?P<earlier>{said['earlier']})|(?P<elapsed>{said['elapsed']}))(?!半))?"
        )


time_patterns = cache(TimePatterns)


def days_of(match: re.Match[str]) -> tuple[Day, ...]:
    """For a match of `TimePatterns.day`."""
    return _NAMED_DAYS.get(match.lastgroup or "") or tuple(read_weekdays(match))
