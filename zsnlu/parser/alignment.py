"""What it gains to read each word of a question as a header or a table.

A word that no condition or cue takes is left over, or read as one of the columns and tables that a program uses.
Those are its readers: predicates by their numbers, then tables.
"""

import re
from collections.abc import Iterator
from datetime import date
from functools import cache, partial

import numpy as np

from zsnlu.kb.index.headers import Listed
from zsnlu.kb.index.words import Fit
from zsnlu.parser.utterance import Utterance
from zsnlu.parser.weights import Block, Features, Part
from zsnlu.parser.word_likeness import OF_HEADERS, OF_TABLES, WordLikeness
from zsnlu.query.voice import WORDS, day_name
from zsnlu.ranker.shortlist import log_chance
from zsnlu.text.normal import fold
from zsnlu.text.operators import Sides, agreement, are_converse, phrase, sides, sides_at
from zsnlu.text.question import TokenRange

_IN_CONTEXT = ("link", "compound", "compound centre", "worst of compound", "span", "span centre", "tagged pred")
_CLASHES = ("agrees", "conflicts", "compound conflicts", "other attribute", "other attribute, header known")
_RIVALS = ("another header is said", "another header is listed", "minimal pair")
_FLAGS = (*(how.name.lower() for how in Listed), "compound listed", *_CLASHES, *_RIVALS, "in preamble", "constant")
READ = Block("read", (*OF_HEADERS, *_IN_CONTEXT), _FLAGS)
READ_AS_TABLE = Block("table", (*OF_TABLES, "tagged pred", "tagged name"), ("modifies", "in preamble", "constant"))
_LINK, _COMPOUND, _SPAN, _TAGGED = (
    len(OF_HEADERS) + _IN_CONTEXT.index(n) for n in ("link", "compound", "span", "tagged pred")
)
_LISTED = len(OF_HEADERS) + len(_IN_CONTEXT)
_COMPOUND_LISTED, _AGREES = _LISTED + len(Listed), _LISTED + len(Listed) + 1
_RIVAL = _AGREES + len(_CLASHES)
_LONGEST_HEADER, _MOST_WORDS, _NEVER = 8, 48, -50.0
_FIRMEST = (
    Listed.HEADER, Listed.SYNONYM, Listed.PHRASING, Listed.WORD, Listed.SYNONYM_OF_HEAD, Listed.SYNONYM_OF_WORD,
    Listed.WORD_OF_PHRASING,
)  # fmt: skip
_DIGITS = re.compile(r"\d+")


def _named_times(utterance: Utterance) -> Iterator[tuple[TokenRange, str]]:
    """How a header may name a relative time: 明日 as 火曜日 or 火, 先月 as 12月, 去年 as 2026年."""
    for span, time in utterance.times:
        for day in time.days[:2]:
            plain = day_name(type(day)(day.weekday))
            yield from ((span, name) for name in (plain, plain[:-1], plain[:-2]) if name)
        if time.dates and time.dates.low >= 1 and (length := time.dates.high - time.dates.low) > 20:
            first = date.fromordinal(int(time.dates.low))
            yield from ((span, name.format(year=first.year, month=first.month, era=first.year - 2018))
                        for name in WORDS["month_names" if length < 40 else "year_names"])  # fmt: skip


def _negated_verbs(utterance: Utterance) -> Iterator[tuple[int, str]]:
    """How a header would say it: 不燃 for 燃えない."""
    for cue in utterance.found("negation"):
        verbs = [n for n in (cue.start - 2, cue.start - 1) if n >= 0 and utterance.words[n].pos == "動詞"]
        yield from ((n, f"{WORDS['negating_prefix']}{utterance.words[n].surface}") for n in verbs)


class Alignment:
    def __init__(self, utterance: Utterance, likeness: WordLikeness) -> None:
        self.utterance, self.likeness, self.weights = utterance, likeness, likeness.weights
        self.index, self.headers, self.predicates = likeness.index, likeness.headers, likeness.predicates
        cued = {n for cue in utterance.found("negation", "or", "than") for n in range(cue.start, cue.end)}
        cued |= {n for n, word in enumerate(utterance.words) if word.pos == "感動詞" and utterance.lemma(n + 1) == "の"}
        counted = [n for n, word in enumerate(utterance.words) if word.content or n in cued] or [0]
        self.tokens = counted[-_MOST_WORDS:]  # a word's place in this list is its slot
        self.first_read = self.tokens[0] if len(counted) > _MOST_WORDS else 0
        self.slots = {token: slot for slot, token in enumerate(self.tokens)}
        self.bits = [1 << token for token in self.tokens]
        self.alike = [likeness.of(utterance.words[token]) for token in self.tokens]
        self.chances = utterance.reading.sentence.tagging.chances
        self.sides, self._negations = self._sides(), dict(_negated_verbs(utterance))
        self.raw, self.naming_a_table = self._raw(), dict[int, set[int]]()  # slot -> the tables that it names
        self.any_minimal_pair = bool(self.raw[:, :, _RIVAL + 2].any())
        self.sorts = [self._sort(token) for token in self.tokens]
        self._expanded, self._as_table = READ.expand(self.raw), READ_AS_TABLE.expand(self._raw_for_tables())
        blocks = (
            np.einsum("trk,tk->tr", expanded, np.array([self.weights.vector(block, sort) for sort in self.sorts]))
            for block, expanded in ((READ, self._expanded), (READ_AS_TABLE, self._as_table))
        )
        self.scores = np.concatenate(list(blocks), axis=1)  # slot x reader
        self.scores[:, : self.predicates] += [alike.lexical for alike in self.alike]
        self.scores[[sort == "filler" for sort in self.sorts]] = _NEVER
        self.scores[[sort in ("other", "asking") for sort in self.sorts], self.predicates :] = _NEVER
        for slot, table in self._narrowing():
            self.scores[slot, self.predicates + table] = _NEVER
        self.by_reader: list[list[float]] = self.scores.T.tolist()
        self.evidence = cache(self._evidence)
        self.read = cache(
            lambda slot, reader: Part(self.by_reader[reader][slot], partial(self._features, slot, reader))
        )

    def _sort(self, token: int) -> str:
        word, utterance = self.utterance.words[token], self.utterance
        if any(cue.start <= token < cue.end for cue in utterance.found("asking")):
            return "asking"
        if word.numeral:
            return "numeral"
        if any(cue.start <= token < cue.end for cue in utterance.found("filler")):
            return "filler"
        return "noun" if word.pos == "名詞" or word.surface.isascii() else "affix" if word.noun else "other"

    def _narrowing(self) -> Iterator[tuple[int, int]]:
        """The slots that pick some rows of a table, and so are no word for all of it: 禅宗の寺, 西区の公園."""
        utterance, store = self.utterance, self.likeness.store
        for slot, token in enumerate(self.tokens):
            if slot in self.naming_a_table:
                continue
            start, end = utterance.compounds[token]
            qualifies = utterance.lemma(end) == "の" and self.slots.get(end + 1) in self.naming_a_table
            cells = [hit.rows for hit in store.words.hits(utterance.question.key(start, end)) if hit.fit == Fit.WHOLE]
            for number, table in enumerate(store.schema.tables):
                if qualifies or any(0 != rows & table.rows != table.rows for rows in cells):
                    yield slot, number

    def _features(self, slot: int, reader: int) -> Features:
        if reader >= self.predicates:
            return READ_AS_TABLE.features(self._as_table[slot, reader - self.predicates], self.sorts[slot])
        lexical = self.likeness.lexical(self.utterance.lemma(self.tokens[slot]), reader)
        return READ.features(self._expanded[slot, reader], self.sorts[slot]) | lexical

    def slots_in(self, start: int, end: int) -> list[int]:
        return [self.slots[token] for token in range(start, end) if token in self.slots]

    def _sides(self) -> list[Sides]:
        found: list[Sides] = [frozenset()] * len(self.tokens)
        spans = [(self.utterance.covering(start, end), {side}) for start, end, side in sides_at(self.utterance.normal)]
        for (start, end), own in [*spans, *((span, set(sides(name))) for span, name in _named_times(self.utterance))]:
            for slot in self.slots_in(start, end) or self.slots_in(start - 1, end):  # まで speaks for its 何時
                found[slot] |= own
        return found

    def _listings(self) -> Iterator[tuple[TokenRange, str]]:
        """Each run of words, as spelled and as it might be listed."""
        utterance = self.utterance
        for start in self.tokens:
            word = utterance.words[start]
            yield from (((start, start + 1), key) for key in {fold(word.lemma), word.reading} if len(key) > 1)
            for end in range(start + 1, min(start + _LONGEST_HEADER, utterance.size) + 1):
                yield (start, end), utterance.question.key(start, end)
                if (last := utterance.words[end - 1]).content and last.base != last.surface:
                    yield (start, end), utterance.question.key(start, end - 1) + fold(last.base)
        yield from ((span, fold(name)) for span, name in _named_times(utterance))
        yield from (((verb, verb + 2), text[:2]) for verb, text in self._negations.items())

    def _raw(self) -> np.ndarray:
        utterance, headers = self.utterance, self.headers
        raw = np.zeros((len(self.tokens), self.predicates, _LISTED + len(_FLAGS)), np.float32)
        raw[:, :, : len(OF_HEADERS)] = [alike.of_headers for alike in self.alike]
        raw[:, :, _TAGGED] = [[self.chances["pred"][token]] for token in self.tokens]
        raw[:, :, -2:] = [[(token < utterance.preamble, 1)] for token in self.tokens]
        for (start, end), key in self._listings():
            if (listed := headers.listed.get(key)) and (slots := self.slots_in(start, end)):
                whole = utterance.compounds[start] == (start, end)
                for predicate, how in listed:
                    raw[slots[0] : slots[-1] + 1, predicate, _LISTED + how] = 1
                    if whole and how in (Listed.HEADER, Listed.SYNONYM, Listed.PHRASING):
                        raw[slots[0] : slots[-1] + 1, predicate, _COMPOUND_LISTED] = 1
        for link in utterance.reading.links:
            if link.role == "pred" and (slots := self.slots_in(*link.span)):
                own, sense = raw[slots[0] : slots[-1] + 1], utterance.reading.sentence.sense(link.span)
                own[:, :, _SPAN], own[:, :, _SPAN + 1] = sense.of_predicates, sense.of_centres
                for choice in link.choices:
                    own[:, choice.entry, _LINK] = (choice.probability + max(0, log_chance(choice.probability))) / 2
        for compound in dict.fromkeys(utterance.compounds[token] for token in self.tokens):
            self._add_compound(raw, compound)
        for rival, how in enumerate((Listed.HEADER, Listed.SYNONYM)):
            own = raw[:, :, _LISTED + how]
            raw[:, :, _RIVAL + rival] = own.max(axis=1, keepdims=True) * (1 - own) * (1 - raw[:, :, _LISTED])
        return raw

    def in_a_header(self, slots: list[int]) -> bool:
        return bool(slots and self.raw[slots, :, _LISTED].max(axis=1).all())

    def _evidence(self, slot: int, predicate: int) -> str:
        """The firmest way in which a word is known to speak of a header."""
        flags = self.raw[slot, predicate, _LISTED : _LISTED + Listed.SIBLING].tolist()
        return next((how.name.lower() for how in _FIRMEST if flags[how]), "likeness")

    def listing(self, slot: int) -> list[int]:
        """The predicates that a word is known to speak of."""
        return np.flatnonzero(self.raw[slot, :, _LISTED : _LISTED + Listed.SIBLING].any(axis=1)).tolist()

    def has_minimal_pair(self, slot: int) -> bool:
        return bool(self.raw[slot, :, _RIVAL + 2].any() and not self.raw[slot, :, _LISTED].any())

    def converse(self, slot: int, predicate: int) -> bool:
        return bool(self.sides[slot]) and are_converse(self.sides[slot], self.headers.sides[predicate])

    def agrees(self, slot: int, predicate: int) -> bool:
        return bool(self.raw[slot, predicate, _AGREES])

    def contradiction(self, slot: int, predicate: int) -> str:
        conflicts, minimal = self.raw[slot, predicate, _AGREES + 1], self.raw[slot, predicate, _RIVAL + 2]
        return "" if not conflicts else "minimal pair" if minimal else "other side"

    def _add_compound(self, raw: np.ndarray, compound: TokenRange) -> None:
        """子供料金 is no 大人料金, however like its 料金 is."""
        utterance, headers, slots = self.utterance, self.headers, self.slots_in(*compound)
        own = raw[slots[0] : slots[-1] + 1]
        for slot in slots:
            if self.sides[slot]:
                raw[slot, :, _AGREES : _AGREES + 2] = [agreement(self.sides[slot], held) for held in headers.sides]
                for predicate in (n for n in range(self.predicates) if self.converse(slot, n)):
                    raw[slot, predicate, [_AGREES, _AGREES + 1, _LISTED + Listed.SYNONYM]] = 1, 0, 1
        text = self._negations.get(compound[0]) or utterance.question.piece(*compound)
        if _DIGITS.search(text) or phrase("negating_prefix").search(text):
            clashes = np.array([_differs(text, header) for header in headers.texts], np.float32)
            own[:, :, _AGREES + 1] = np.maximum(own[:, :, _AGREES + 1], clashes * (1 - own[:, :, _LISTED]))
        own[:, :, _AGREES + 2] = own[:, :, _AGREES + 1].max(axis=0)
        if own[0, :, _AGREES + 2].any():  # and all else is alike
            shared = np.maximum(own[:, :, _LISTED + Listed.WORD], own[:, :, len(OF_HEADERS) - 1] > 0).max(axis=0)
            own[:, :, _RIVAL + 2] = own[0, :, _AGREES + 2] * shared * (1 - own[:, :, _LISTED].max(axis=0))
        if utterance.question.key(*compound) in headers.attribute_labels:
            unlisted = 1 - own[0, :, _COMPOUND_LISTED]
            own[:, :, _AGREES + 3], own[:, :, _AGREES + 4] = unlisted, unlisted * headers.known
        if len(slots) > 1:
            sense = utterance.reading.sentence.sense(compound)
            own[:, :, _COMPOUND], own[:, :, _COMPOUND + 1] = sense.of_predicates, sense.of_centres
            own[:, :, _COMPOUND + 2] = 1 - own[:, :, :6].max(axis=2).min(axis=0)

    def _raw_for_tables(self) -> np.ndarray:
        utterance, chances = self.utterance, self.chances
        of_tables = np.array([alike.of_tables for alike in self.alike], np.float32)
        for start, end in {utterance.compounds[token] for token in self.tokens}:
            key, slots = utterance.question.key(start, end), self.slots_in(start, end)
            for table in (number for number, keys in enumerate(self.headers.table_keys) if key in keys):
                of_tables[slots, table, OF_TABLES.index("is a name")] = of_tables[slots, table, 0] = 1
                for slot in slots:
                    self.naming_a_table.setdefault(slot, set()).add(table)
        places = [
            (
                chances["pred"][n],
                chances["subj"][n] + chances["obj"][n],
                utterance.attached(n + 1),
                n < utterance.preamble,
                1,
            )
            for n in self.tokens
        ]
        return np.concatenate(
            [of_tables, np.array(places, np.float32)[:, None].repeat(of_tables.shape[1], axis=1)], axis=2
        )


def _differs(said: str, header: str) -> bool:
    """By a number (2021年, 2022年), or by a negating prefix on a shared word (不燃, 可燃)."""
    ours, theirs = (set(map(int, _DIGITS.findall(text[:40]))) for text in (said, header))
    if ours and theirs and not ours & theirs:
        return True
    negated = (
        text[match.end() : match.end() + 1] in other and text[match.start() : match.end() + 1] not in other
        for text, other in ((said, header), (header, said))
        for match in phrase("negating_prefix").finditer(text[:-1])
    )
    return any(negated)
