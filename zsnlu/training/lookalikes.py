"""More questions about things that the KB lacks, made by changing one word of a name. For training only."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from zsnlu.text.normal import fold
from zsnlu.text.tokens import Token, tokenize
from zsnlu.training.corpus import Example, Mark
from zsnlu.training.domains import Domain

_SHARE = 0.12


def _subject(example: Example) -> Mark | None:
    subjects = [mark for mark in example.marks if mark.role == "subj"]
    return subjects[0] if len(subjects) == 1 and subjects[0].entry else None


def _nouns(example: Example) -> list[Token]:
    mark = _subject(example)
    tokens = tokenize(example.text) if mark else []
    return [token for token in tokens if mark and mark.start <= token.start and token.end <= mark.end and token.word.noun]


def lookalikes(domain: Domain, domains: Sequence[Domain], random: Random) -> Iterator[Example]:
    donors = [example for other in domains for example in random.sample(other.examples, min(20, len(other.examples)))]
    words = [example.text[nouns[0].start : nouns[0].end] for example in donors if (nouns := _nouns(example))]
    for example in domain.examples:
        mark, nouns = _subject(example), _nouns(example)
        if not mark or len(nouns) < 2 or not words or random.random() >= _SHARE:
            continue
        old, new = nouns[0] if random.random() < 0.6 else random.choice(nouns), random.choice(words)
        text, shift = example.text[: old.start] + new + example.text[old.end :], len(new) - (old.end - old.start)
        known = any(fold(new) in key.text for key in domain.index.names.resembling([fold(new)], 3))
        if len(old.word.key) > 1 and not known:
            before = [other for other in example.marks if other.end <= mark.start]
            after = [replace(m, start=m.start + shift, end=m.end + shift) for m in example.marks if m.start >= mark.end]
            yield Example(text, example.kind, (*before, replace(mark, end=mark.end + shift, entry=None), *after), None)
