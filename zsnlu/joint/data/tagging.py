"""Between slots on characters and IOB tags on words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from zsnlu.joint.data.examples import Example, Slot
from zsnlu.text.tokens import tokenize

Span = tuple[int, int]


@dataclass(frozen=True)
class Utterance:
    """What the network reads. A word that follows a space starts with one, as in ` Paris`."""

    words: tuple[str, ...]
    intent: str | None = None
    tags: tuple[str, ...] = ()


def word_spans(text: str) -> list[Span]:
    spans: list[Span] = []
    for token in tokenize(text):
        # One typed character may give several tokens (㍿), but it can take only one tag.
        start = max(token.start, spans[-1][1] if spans else 0)
        if text[start : token.end].strip():
            spans.append((start, token.end))
    return spans


def words_at(text: str, spans: Sequence[Span]) -> tuple[str, ...]:
    return tuple(" " * text[start - 1 : start].isspace() + text[start:end] for start, end in spans)


def untagged(text: str) -> Utterance:
    return Utterance(words_at(text, word_spans(text)))


def tagged(example: Example) -> Utterance:
    """A slot that ends inside a word takes all of it; a word that two slots share is cut."""
    spans = word_spans(example.text)
    for before, after in pairwise(example.slots):
        spans = [part for span in spans for part in _separate(span, before, after)]
    tags = ["O"] * len(spans)
    for slot in example.slots:
        inside = [i for i, (start, end) in enumerate(spans) if start < slot.end and slot.start < end]
        for i in inside:
            tags[i] = f"{'B' if i == inside[0] else 'I'}-{slot.name}"
    return Utterance(words_at(example.text, spans), example.intent, tuple(tags))


def _separate(word: Span, before: Slot, after: Slot) -> list[Span]:
    start, end = word
    is_shared = start < before.end and after.start < end
    return [(start, after.start), (after.start, end)] if is_shared else [word]


def misaligned(example: Example) -> list[Slot]:
    """The slots that no sequence of whole words reproduces."""
    spans = word_spans(example.text)
    starts, ends = {start for start, _ in spans}, {end for _, end in spans}
    return [slot for slot in example.slots if slot.start not in starts or slot.end not in ends]


def tag_runs(tags: Sequence[str]) -> list[Slot]:
    """The slots, in word positions. As in conlleval, a stray I- tag starts a slot."""
    runs: list[Slot] = []
    for i, tag in enumerate(tags):
        if tag != "O":
            continues = tag[0] == "I" and i > 0 and tags[i - 1][2:] == tag[2:]
            runs.append(Slot(tag[2:], runs.pop().start if continues else i, i + 1))
    return runs


def slots_at(spans: Sequence[Span], tags: Sequence[str], *, strict: bool = False) -> tuple[Slot, ...]:
    """With `strict`, only a B- tag starts a slot."""
    runs = [run for run in tag_runs(tags) if not strict or tags[run.start][0] == "B"]
    return tuple(Slot(r.name, spans[r.start][0], spans[r.end - 1][1]) for r in runs)
