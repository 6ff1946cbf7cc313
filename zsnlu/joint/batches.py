"""What one epoch shows the network: labelled, self-labelled and unlabelled utterances, mixed."""

import random
from collections.abc import Sequence

from zsnlu.joint.data.swapping import ValueSwapper
from zsnlu.joint.data.tagging import Utterance
from zsnlu.joint.decoding import decode
from zsnlu.joint.network.heads import Network

SELF_TRAINING_CONFIDENCE = 0.95
BATCHES_SORTED_TOGETHER = 8


def epoch_batches(
    network: Network, labelled: Sequence[Utterance], pool: Sequence[Utterance], done: float, rng: random.Random
) -> list[list[Utterance]]:
    """`done` is the share of the epochs that are over."""
    settings = network.settings
    # An untrained network would satisfy the constraint the easy way, by finding no slots at all.
    wanted = settings.unlabelled_per_epoch if done >= settings.unlabelled_start else 0
    drawn = rng.sample(pool, min(len(pool), wanted))
    if settings.self_training:
        drawn = _self_labelled(network, drawn)
    if not (settings.constraint_weight or settings.one_hot_weight):
        drawn = [utterance for utterance in drawn if utterance.intent]
    utterances = [*labelled] * max(1, round(settings.min_labelled_per_epoch / len(labelled))) + drawn
    if settings.swap_rate:
        swapper = ValueSwapper(utterances)
        utterances = [swapper.swap(utterance, settings.swap_rate, rng) for utterance in utterances]
    return _batched(utterances, settings.batch_size, rng)


def _self_labelled(network: Network, utterances: list[Utterance]) -> list[Utterance]:
    readings = decode(network, [utterance.words for utterance in utterances])
    return [
        reading.utterance if reading.confidence >= SELF_TRAINING_CONFIDENCE else utterance
        for utterance, reading in zip(utterances, readings, strict=True)
    ]


def _batched(utterances: list[Utterance], size: int, rng: random.Random) -> list[list[Utterance]]:
    """Utterances of like length go together, which saves the work of padding."""
    rng.shuffle(utterances)
    batches = []
    for start in range(0, len(utterances), size * BATCHES_SORTED_TOGETHER):
        chunk = sorted(utterances[start : start + size * BATCHES_SORTED_TOGETHER], key=lambda u: len(u.words))
        batches += [chunk[i : i + size] for i in range(0, len(chunk), size)]
    rng.shuffle(batches)
    return batches
