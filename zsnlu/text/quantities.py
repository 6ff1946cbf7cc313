"""A number with its unit: 1,200円/月, 月額1200円, -5°c, 1時間半, 2泊3日, 3分の1."""

import re
from dataclasses import replace
from functools import cache

from zsnlu.text.dates import years
from zsnlu.text.numerals import NUMBER, SMALL_NUMBER, read_number
from zsnlu.text.units import (
    KANJI,
    Amount,
    Found,
    ambiguous,
    any_of,
    any_word,
    periods,
    readings,
    rounded,
    table,
    units,
)

_ISO_DURATION_UNITS = ("年", "か月", "週", "日", "時間", "分", "秒")


def suffix_word() -> str:
    return any_word("after", "at_least", "above", "at_most", "below")


@cache
def _quantity_pattern() -> re.Pattern[str]:
    suffix = suffix_word()
    whole_word = r"(?!(?<=[a-z])[a-z]|(?<=[ァ-ー])[ァ-ー])"
    unknown_unit = rf"[a-z]{{1,5}}+(?![a-z0-9])|[ァ-ヴ][ァ-ヴー]{{0,9}}+|(?:(?!{suffix}){KANJI}){{1,2}}"
    return re.compile(
        rf"(?:(?P<rate>{any_of(table('rates'))}){any_word('before')}?)?(?P<minus>{any_word('minus')})?"
        rf"(?:(?P<sign>{any_of(table('currency_signs'))}) ?)?(?P<number>{NUMBER})"
        rf"(?:分の(?P<numerator>{NUMBER})|泊(?P<days>{SMALL_NUMBER})日"
        rf"| ?(?P<unit>{any_of(units())}){whole_word}(?P<half>半)?|(?<=[0-9万億])(?P<unknown>{unknown_unit}))?"
        rf"(?: ?/ ?(?P<period>{any_of(periods())})(?![a-z]))?"
    )


@cache
def _period_pattern() -> re.Pattern[str]:
    # The 月 of 今月 and the 年 of 昨年 are no periods.
    period = any_of(word for word in periods() if not word.isascii())
    return re.compile(rf"(?!(?<={KANJI}).(?!{KANJI}))({period})((?:{any_word('period_links')}| ){{0,3}})")


def _measure(number: float, unit: str, extra: float = 0) -> Amount:
    values = [(rounded((number + extra) * size), dimension) for dimension, size in units().get(unit, [(unit, 1)])]
    amounts = [Amount(value, value, dimension, number) for value, dimension in values]
    if number.is_integer() and not extra and (1000 if unit == "" else 1) <= number < 3000 and unit in ("", "年"):
        amounts.append(years(int(number)))
    return ambiguous(*amounts)


def _per(amount: Amount, period: str) -> Amount:
    return ambiguous(*(replace(reading, per=period) for reading in readings(amount)))


def _read_single(text: str, start: int) -> Found | None:
    match = _quantity_pattern().match(text, start)
    if not match:
        return None
    number = read_number(match["number"]) * (-1 if match["minus"] else 1)
    unit = match["unit"] or table("currency_signs").get(match["sign"]) or match["unknown"] or ""
    if match["numerator"] and number:
        amount = _measure(rounded(read_number(match["numerator"]) / number), "")
    elif match["days"]:
        days = _measure(read_number(match["days"]), "日間")
        amount = ambiguous(replace(days, number=number), _measure(number, "泊"))
    elif unit == "代" and number in range(10, 100, 10):
        amount = ambiguous(Amount(number, number + 9, "age", number), _measure(number, unit))
    else:
        amount = _measure(number, unit + table("rates").get(match["rate"], ""), 0.5 if match["half"] else 0)
    return match.end(), _per(amount, periods()[match["period"]]) if match["period"] else amount


def _read_sum(text: str, start: int) -> Found | None:
    """1時間30分 and 1m75cm: ever smaller parts of one measure."""
    found = _read_single(text, start)
    if not found or found[1].dimension not in ("duration", "length", "mass"):
        return found
    end, total = found
    last = total.low
    while (found := _read_single(text, end)) and found[1].dimension == total.dimension and 0 <= found[1].low < last:
        end, last = found[0], found[1].low
        value = rounded(total.low + last)
        total = Amount(value, value, total.dimension, total.number, found[1].per)
    return end, total


def read_quantity(text: str, start: int) -> Found | None:
    match = _period_pattern().match(text, start)
    if match and (found := _read_sum(text, match.end())) and (found[1].dimension or text.startswith("~", found[0])):
        end, amount = found
        period = periods()[match[1]]
        # 1時間30分 and 1泊2日 are single amounts, but 1日8時間 is a rate.
        continues = amount.dimension == "duration" and match[1][0] in "1一" and not match[2] and period != "day"
        if not continues:
            return end, _per(amount, period)
    return _read_sum(text, start)


def read_iso_duration(text: str) -> Amount | None:
    year, month, week, day, hour, minute, second = (rf"(?:([0-9]{{1,12}}(?:\.[0-9]+)?){mark})?" for mark in "ymwdhms")
    match = re.fullmatch(f"(-?)p{year}{month}{week}{day}(?:t{hour}{minute}{second})?", text)
    if not match:
        return None
    sign, *numbers = match.groups()
    parts = [_measure(float(sign + n), unit) for n, unit in zip(numbers, _ISO_DURATION_UNITS, strict=True) if n]
    seconds = rounded(sum(part.low for part in parts))
    return Amount(seconds, seconds, "duration", parts[0].number) if parts else None
