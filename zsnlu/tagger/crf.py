"""Decoding with a fitted CRF."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass

import pycrfsuite

from zsnlu.tagger.features import Features
from zsnlu.text.question import TokenRange

ROLES = ("subj", "pred", "obj")
NIL = "NIL"


@dataclass(frozen=True)
class Tagging:
    spans: dict[TokenRange, str]  # the best sequence's spans and their roles
    chances: dict[str, list[float]]  # role -> each token's marginal probability of it

    @classmethod
    def certain(cls, spans: dict[TokenRange, str], length: int) -> "Tagging":
        chances = {role: [0.0] * length for role in ROLES}
        for (start, end), role in spans.items():
            chances[role][start:end] = [1.0] * (end - start)
        return cls(spans, chances)


def to_tags(spans: dict[TokenRange, str], length: int, links: bool) -> list[str]:
    """Without links a token cannot tell whether it begins a span, so all are I."""
    tags = [NIL] * length
    for (start, end), role in spans.items():
        tags[start:end] = [f"{'B' if links else 'I'}-{role}"] + [f"I-{role}"] * (end - start - 1)
    return tags


def to_spans(tags: Iterable[str]) -> dict[TokenRange, str]:
    found: list[tuple[int, int, str]] = []
    for number, tag in enumerate(tags):
        if tag.startswith("I-") and found and found[-1][1:] == (number, tag[2:]):
            found[-1] = (found[-1][0], number + 1, tag[2:])
        elif tag != NIL:
            found.append((number, number + 1, tag[2:]))
    return {(start, end): role for start, end, role in found}


class Tagger:
    def __init__(self, data: bytes) -> None:
        self.data = data  # CRFsuite reads these bytes in place
        self._crf = pycrfsuite.Tagger()
        self._crf.open_inmemory(data)
        self._tags = [tag for tag in self._crf.labels() if tag != NIL]
        self._lock = threading.Lock()  # tagging changes the tagger

    def tag(self, features: Features) -> Tagging:
        chances = {role: [0.0] * len(features) for role in ROLES}
        if not features:
            return Tagging({}, chances)
        with self._lock:
            tags, marginal = self._crf.tag(features), self._crf.marginal
            for tag in self._tags:
                chances[tag[2:]] = [chance + marginal(tag, number) for number, chance in enumerate(chances[tag[2:]])]
        return Tagging(to_spans(tags), chances)
