"""What a KB's values mean: as amounts, as yes or no, and as words."""

import re
from collections import Counter
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import accumulate

from zsnlu.answer.query import Affirms, Bound, OneOf
from zsnlu.kb.index.catalogue import Index
from zsnlu.kb.index.profile import sample_values
from zsnlu.kb.names import without_asides
from zsnlu.kb.vocabulary import XSD, local_words
from zsnlu.text.amounts import Amount, order, parse_value, readings
from zsnlu.text.cues import CUES, pattern
from zsnlu.text.normal import fold, normalize
from zsnlu.text.tokens import words_of

TIMES = ("date", "day of year", "clock")
_LONGEST_TEXT = 300
_SAME_MAGNITUDE = 3  # a factor


def _holds_words(label: str, text: str) -> bool:
    """Whether `text` is a run of whole words of the label: 京都 is not in 東京都."""
    keys = [word.key for word in words_of(label)]
    edges = {0, *accumulate(map(len, keys))}
    return any(set(match.span()) <= edges for match in re.finditer(re.escape(text), "".join(keys)))


def aligned(one: Amount, other: Amount) -> tuple[Amount, Amount] | None:
    """Readings of two amounts in one dimension."""
    pairs = ((a, b) for a in readings(one) for b in readings(other) if a.dimension == b.dimension)
    return next(pairs, (one, other) if not one.dimension or not other.dimension else None)


def _within(value: Amount, bound: Bound) -> bool | None:
    pair = aligned(value, bound.amount)
    if pair is None:
        return None
    value, limit = pair
    if (ordered := order(value, limit)) is not None:
        return ordered in bound.orders
    if limit.low <= value.low and value.high <= limit.high:  # a day in the year that was named
        return 0 in bound.orders
    if value.dimension not in ("date", "day of year") and value.low <= limit.low and limit.high <= value.high:
        return 0 in bound.orders or None  # opening hours, or an age range, that cover the amount
    return None


class Meanings:
    def __init__(self, index: Index) -> None:
        self.index, self.graph = index, index.graph
        self.amount = lru_cache(8192)(self._amount)
        self.samples = lru_cache(1024)(self._samples)
        self.is_switch = lru_cache(1024)(self._is_switch)

    @cached_property
    def categories(self) -> set[int]:
        """The predicates that do the work of classes, as a table's 種別 does."""
        labels = (normalize(predicate.label) for predicate in self.graph.predicates)
        return {number for number, label in enumerate(labels) if pattern("category").fullmatch(label)}

    def unit(self, predicate: int) -> str:
        """Of the predicate's bare numbers, if its name gives one."""
        last_word = local_words(self.graph.predicates[predicate].steps[-1]).rpartition(" ")[2]
        return self.index.wordings[predicate].label_unit or CUES["units"].get(last_word, "")

    def _amount(self, value: int, predicate: int) -> Amount | None:
        return parse_value(self.graph.label(value)[:_LONGEST_TEXT], self.graph.form(value), self.unit(predicate))

    def _samples(self, predicate: int) -> list[Amount]:
        """Some of a predicate's amounts; none unless a fair share of its values are amounts."""
        amounts = [self.amount(value, predicate) for value in sample_values(self.graph, predicate)]
        found = [amount for amount in amounts if amount is not None]
        return found if 3 * len(found) >= len(amounts) else []

    def dimension(self, predicate: int) -> str | None:
        counts = Counter(amount.dimension for amount in self.samples(predicate))
        return counts.most_common(1)[0][0] if counts else None

    def measures(self, predicate: int, amount: Amount) -> bool:
        """Whether an amount can be held against this predicate's values."""
        samples = self.samples(predicate)
        if any(sample.dimension and aligned(sample, amount) for sample in samples):
            return True
        # With no unit to go by, only an amount of their own magnitude is taken to be in the values' unit.
        numbers = [sample.number for sample in samples if not sample.dimension]
        if not numbers or not amount.dimension:
            return bool(numbers)
        return min(numbers) / _SAME_MAGNITUDE <= amount.number <= _SAME_MAGNITUDE * max(numbers)

    def truth(self, value: int) -> bool | None:
        text = normalize(self.graph.label(value)[:_LONGEST_TEXT]).strip()
        if text.isdigit() and self.graph.form(value) != XSD + "boolean":
            return False if not int(text) else None
        return False if pattern("no").fullmatch(text) else True if pattern("yes").fullmatch(text) else None

    def is_unknown(self, value: int) -> bool:
        """Whether a value only says that the fact is not known."""
        return pattern("unknown_value").fullmatch(normalize(self.graph.label(value)[:_LONGEST_TEXT])) is not None

    def _is_switch(self, predicate: int) -> bool:
        """Whether a predicate's values say yes or no."""
        values = sample_values(self.graph, predicate)
        return 2 * sum(self.truth(value) is not None for value in values) > len(values)

    def is_one_of(self, value: int, test: OneOf) -> bool:
        if value in test.terms:
            return True
        label = self.graph.label(value)[:_LONGEST_TEXT]
        if not test.text or test.text not in fold(label):
            return False
        if test.loose or (pattern("region").fullmatch(test.text) and self.graph.is_literal(value)):
            return _holds_words(label, test.text)
        return test.text in map(fold, pattern("list_separator").split(without_asides(normalize(label))))

    def passes(self, value: int, predicate: int, test: OneOf | Affirms | Bound) -> bool | None:
        """None when the value cannot be held against the test."""
        if isinstance(test, OneOf):
            return self.is_one_of(value, test)
        if isinstance(test, Affirms):
            return self.truth(value) is not False
        amount = self.amount(value, predicate)
        within = _within(amount, test) if amount else None
        # What cannot be ranked against an amount is at least known not to be it.
        return False if within is None and (test.orders == (0,) or self.truth(value) is False) else within


def compare(one: Amount, other: Amount, sign: int) -> int | None:
    """Which lies further towards one end of the scale. Ranges such as opening hours go by that end."""
    pair = aligned(one, other)
    if pair is None:
        return None
    if pair[0].dimension not in ("date", "day of year"):
        ends = [a.high if sign > 0 and a.high != float("inf") else a.low for a in pair]
        pair = (replace(pair[0], low=ends[0], high=ends[0]), replace(pair[1], low=ends[1], high=ends[1]))
    ordered = order(*pair)
    return None if ordered is None else sign * ordered
