"""From the network's output to one intent and its tags."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from zsnlu.joint.data.tagging import Utterance
from zsnlu.joint.losses import IMPOSSIBLE
from zsnlu.joint.network.embedding import Words
from zsnlu.joint.network.heads import Network, Output

BATCH_SIZE = 64


@dataclass(frozen=True)
class Reading:
    utterance: Utterance
    intent_confidence: float
    confidence: float  # of the intent and all the tags together


@torch.no_grad()
def decode(network: Network, utterances: Sequence[Words]) -> list[Reading]:
    network.eval()
    schema = network.schema
    choose = choose_jointly if network.settings.joint_decoding else choose_separately
    by_length = sorted(range(len(utterances)), key=lambda i: len(utterances[i]))
    readings = {}
    for start in range(0, len(by_length), BATCH_SIZE):
        rows = by_length[start : start + BATCH_SIZE]
        chosen = choose(network, network([utterances[i] for i in rows]))
        for i, intent, path, *confidences in zip(rows, *(c.tolist() for c in chosen), strict=True):
            words = tuple(utterances[i])
            tags = tuple(schema.tags[tag] for tag in path[: len(words)])
            readings[i] = Reading(Utterance(words, schema.intents[intent], tags), *confidences)
    return [readings[i] for i in range(len(utterances))]


def choose_jointly(network: Network, output: Output) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Condition on Intent-slot-rel and valid IOB: the likeliest intent, then its best tags."""
    chain, mask = network.chain, output.mask
    tags = output.tags.double()
    partitions = torch.stack(
        [chain.log_partition(tags.masked_fill(~own, IMPOSSIBLE), mask) for own in network.allowed], 1
    )
    posterior, intents = (output.intents + partitions).log_softmax(1).max(1)
    tags = tags.masked_fill(~network.allowed[intents, None], IMPOSSIBLE)
    paths = chain.best_path(tags, mask)
    fit = chain.path_score(tags, mask, paths) - partitions.gather(1, intents[:, None]).squeeze(1)
    return intents, paths, posterior.exp(), (posterior + fit).exp()


def choose_separately(network: Network, output: Output) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """As in the paper: the likeliest intent and each word's likeliest tag, consistent or not."""
    intent_fit, intents = output.intents.max(1)
    word_fit, paths = network.tag_probabilities(output).max(2)
    return intents, paths, intent_fit.exp(), (intent_fit + (word_fit * output.mask).sum(1)).exp()
