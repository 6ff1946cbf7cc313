"""More training questions, made by changing a name: into a look-alike that the KB lacks, or by a slip."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from zsnlu.text.normal import fold
from zsnlu.text.tokens import Token, tokenize
from zsnlu.training.corpus import Example, Mark
from zsnlu.training.domains import Domain

_LOOKALIKES, _SLIPS, _DONORS = 0.14, 0.1, 20
_KATAKANA_WORD = re.compile("[ァ-ー]{5,}")


def _subject(example: Example) -> Mark | None:
    subjects = [mark for mark in example.marks if mark.role == "subj"]
    return subjects[0] if len(subjects) == 1 and subjects[0].entry else None


def _nouns(example: Example, mark: Mark) -> list[Token]:
    return [t for t in tokenize(example.text) if mark.start <= t.start and t.end <= mark.end and t.word.noun]


def _edited(example: Example, mark: Mark, start: int, end: int, new: str, entry: str | None) -> Example:
    shift = len(new) - (end - start)
    before = [other for other in example.marks if other.end <= mark.start]
    after = [replace(m, start=m.start + shift, end=m.end + shift) for m in example.marks if m.start >= mark.end]
    marks = (*before, replace(mark, end=mark.end + shift, entry=entry), *after)
    return Example(example.text[:start] + new + example.text[end:], example.kind, marks, None)


def _name_words(domains: Sequence[Domain], random: Random) -> list[str]:
    donors = [e for domain in domains for e in random.sample(domain.examples, min(_DONORS, len(domain.examples)))]
    return [e.text[t.start : t.end] for e in donors if (mark := _subject(e)) for t in _nouns(e, mark)[:1]]


def variations(domain: Domain, domains: Sequence[Domain], random: Random) -> Iterator[Example]:
    words = _name_words(domains, random)
    for example in domain.examples:
        if (mark := _subject(example)) is None:
            continue
        if words and random.random() < _LOOKALIKES and len(nouns := _nouns(example, mark)) > 1:
            old, new = nouns[0] if random.random() < 0.5 else random.choice(nouns), random.choice(words)
            known = any(fold(new) in key.text for key in domain.index.names.resembling([fold(new)], 3))
            if len(old.word.key) > 1 and not known:
                yield _edited(example, mark, old.start, old.end, new, None)
        if random.random() < _SLIPS and (word := _KATAKANA_WORD.search(example.text, mark.start, mark.end)):
            at = random.randrange(word.start() + 1, word.end() - 1)
            yield _edited(example, mark, at, at + 1, random.choice(["", *word[0]]), mark.entry)
