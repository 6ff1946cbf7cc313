"""More training questions, made by changing a name: into one that the KB lacks, or by a slip of the finger."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from zsnlu.evaluation.corpus import Example, Mark
from zsnlu.text.normal import fold
from zsnlu.text.tokens import Token, tokenize, words_of
from zsnlu.training.domains import Domain

# The shares of questions that get each kind of change.
_LOOKALIKES, _STRANGERS, _SIBLINGS, _SLIPS = 0.14, 0.04, 0.3, 0.1
_DONORS, _COMMON_WORDS, _LIKE_AN_ATTRIBUTE = 20, slice(500, 12_000), 0.5
_SERIES = ("東西南北", "上中下", "一二三四五六七八九", "123456789", "新旧本別")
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


def _strangers(domain: Domain, domains: Sequence[Domain], random: Random) -> list[str]:
    """Words of other names, and common nouns that are no attributes, all unknown to this KB."""
    donors = [e for other in domains for e in random.sample(other.examples, min(_DONORS, len(other.examples)))]
    words = [e.text[t.start : t.end] for e in donors if (mark := _subject(e)) for t in _nouns(e, mark)[:1]]
    common = domain.index.language.encoder.table.words[_COMMON_WORDS]
    for word in random.sample(common, min(len(common), 3 * _DONORS)):
        parts = words_of(word)
        if parts and all(part.noun for part in parts) and domain.index.sense(parts).best_theme < _LIKE_AN_ATTRIBUTE:
            words += [word] * sum(bool(other.examples) for other in domains)
    resembling = domain.index.names.resembling
    unknown = {word for word in set(words) if not any(fold(word) in key.text for key in resembling([fold(word)], 3))}
    return [word for word in words if word in unknown]


def _sibling(example: Example, mark: Mark, domain: Domain, random: Random) -> Example | None:
    """The name with one numeral or point of the compass changed."""
    places = [(at, signs) for at in range(mark.start, mark.end) for signs in _SERIES if example.text[at] in signs]
    if not places:
        return None
    at, signs = random.choice(places)
    changed = _edited(example, mark, at, at + 1, random.choice(signs), None)
    said = fold(changed.text[mark.start : mark.end])
    return None if any(said in key.text for key in domain.index.names.resembling([said], 8)) else changed


def variations(domain: Domain, domains: Sequence[Domain], random: Random) -> Iterator[Example]:
    strangers = _strangers(domain, domains, random)
    for example in domain.examples:
        if (mark := _subject(example)) is None:
            continue
        if strangers and random.random() < _LOOKALIKES and len(nouns := _nouns(example, mark)) > 1:
            old = nouns[0] if random.random() < 0.5 else random.choice(nouns)
            if len(old.word.key) > 1:
                yield _edited(example, mark, old.start, old.end, random.choice(strangers), None)
        if strangers and random.random() < _STRANGERS:
            yield _edited(example, mark, mark.start, mark.end, random.choice(strangers), None)
        if random.random() < _SIBLINGS and (sibling := _sibling(example, mark, domain, random)):
            yield sibling
        if random.random() < _SLIPS and (word := _KATAKANA_WORD.search(example.text, mark.start, mark.end)):
            at = random.randrange(word.start() + 1, word.end() - 1)
            yield _edited(example, mark, at, at + 1, random.choice(["", *word[0]]), mark.entry)
