"""Dividing utterances into those to learn from, to choose the epoch with, and to use unlabelled."""

import logging
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from zsnlu.errors import UsageError, ZsnluError
from zsnlu.joint.data.examples import Example, text_key
from zsnlu.joint.data.schema import Schema

log = logging.getLogger(__name__)

MAX_DEVELOPMENT = 1000
MIN_DEVELOPMENT = 10


@dataclass(frozen=True)
class Corpus:
    labelled: Sequence[Example]
    development: Sequence[Example]
    unlabelled: Sequence[str]
    schema: Schema


def divide(
    examples: Iterable[Example],
    unlabelled: Iterable[str] = (),
    *,
    labelled: int | None = None,
    development: int | None = None,
    schema: Schema | None = None,
    seed: int = 0,
) -> Corpus:
    """Keep `labelled` labels in all, `development` of them to choose the epoch.

    No text is in two parts, and nothing is taken from a label that was not kept.
    """
    if labelled is not None and labelled < 1:
        raise UsageError(f"labelled is {labelled}. Give a value above 0.")
    pool = _distinct(examples)
    random.Random(seed).shuffle(pool)
    if labelled is not None and labelled > len(pool):
        raise ZsnluError(
            f"cannot keep {labelled} labels: the data has {len(pool)} distinct utterances. Ask for 1 to {len(pool)}."
        )
    kept = pool[:labelled]
    if lost := sorted({e.intent for e in pool} - {e.intent for e in kept}):
        log.warning("the %d labels kept hold no example of %s.", len(kept), ", ".join(lost))
    schema = schema or Schema.of(kept)
    for example in kept:
        schema.check(example)
    if unseen := sorted(set(schema.intents) - {e.intent for e in kept} - set(lost)):
        log.warning("no example shows %s, so the model cannot learn it.", ", ".join(unseen))

    training, held_out = _hold_out(kept, development)
    taken = {text_key(example.text) for example in kept}
    texts = {text_key(text): text for text in [*(e.text for e in pool), *unlabelled]}
    return Corpus(training, held_out, [t for key, t in texts.items() if key not in taken], schema)


def _distinct(examples: Iterable[Example]) -> list[Example]:
    first_of: dict[str, Example] = {}
    for example in examples:
        first = first_of.setdefault(text_key(example.text), example)
        if _labels(first) != _labels(example):
            log.warning("%s is left out: %s labels it otherwise.", example.origin, first.origin)
    return list(first_of.values())


def _labels(example: Example) -> tuple[str, list[tuple[str, str]]]:
    return example.intent, [(s.name, text_key(example.text[s.start : s.end])) for s in example.slots]


def _hold_out(examples: list[Example], size: int | None) -> tuple[list[Example], list[Example]]:
    """The first example of each intent, and of each of its slots, always stays in training."""
    shown: set[tuple[str, str]] = set()
    needed, spare = list[Example](), list[Example]()
    for example in examples:
        labels = {(example.intent, name) for name in ["", *(s.name for s in example.slots)]}
        (spare if labels <= shown else needed).append(example)
        shown |= labels
    if size is None:
        size = min(len(examples) // 10, len(spare), MAX_DEVELOPMENT)
        size = size if size >= MIN_DEVELOPMENT else 0
    if not 0 <= size <= len(spare):
        raise ZsnluError(
            f"cannot hold out {size} of {len(examples)} labels for development. Ask for 0 to {len(spare)}."
        )
    cut = len(spare) - size
    return needed + spare[:cut], spare[cut:]
