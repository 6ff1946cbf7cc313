"""New labelled utterances from old ones, by exchanging slot values."""

import random
from collections import defaultdict
from collections.abc import Iterable

from zsnlu.joint.data.tagging import Utterance, tag_runs


class ValueSwapper:
    """Values stay within their intent: a `type` that is rated is not a `type` that is booked."""

    def __init__(self, utterances: Iterable[Utterance]) -> None:
        self._values: dict[tuple[str | None, str], list[tuple[str, ...]]] = defaultdict(list)
        for utterance in utterances:
            for run in tag_runs(utterance.tags):
                value = utterance.words[run.start : run.end]
                self._values[utterance.intent, run.name].append(value)

    def swap(self, utterance: Utterance, rate: float, rng: random.Random) -> Utterance:
        words, tags = list(utterance.words), list(utterance.tags)
        for run in reversed(tag_runs(tags)):
            if rng.random() < rate:
                first, *rest = rng.choice(self._values[utterance.intent, run.name])
                space = " " * words[run.start].startswith(" ")
                words[run.start : run.end] = [space + first.lstrip(), *rest]
                tags[run.start : run.end] = [f"B-{run.name}"] + [f"I-{run.name}"] * len(rest)
        return Utterance(tuple(words), utterance.intent, tuple(tags))
