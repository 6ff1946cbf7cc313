from dataclasses import replace
from itertools import product

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from zsnlu.joint import Settings
from zsnlu.joint.data.schema import Schema
from zsnlu.joint.data.tagging import Utterance
from zsnlu.joint.decoding import choose_jointly
from zsnlu.joint.losses import one_hot_loss, printed_loss
from zsnlu.joint.network.heads import Network, Output
from zsnlu.joint.network.recurrent import recurrent_backbone
from zsnlu.joint.training import batch_loss

quick = settings(max_examples=15, derandomize=True, deadline=None, database=None)
SCHEMA = Schema({"go": ["to"], "eat": ["food"], "chat": []})
LENGTHS = [3, 1, 2]


def network_of(options):
    options = replace(options, units=8, word_table=False)
    return Network(options, SCHEMA, recurrent_backbone(options, ["a", "b"], None)).eval()


def random_case(seed):
    torch.manual_seed(seed)
    network = network_of(Settings())
    torch.nn.init.normal_(network.chain.weights)
    mask = torch.arange(3) < torch.tensor(LENGTHS)[:, None]
    return network, Output(torch.randn(3, 3).log_softmax(-1), (3 * torch.randn(3, 3, 5)).log_softmax(-1), mask)


def valid_paths(network, scores):
    """Every valid IOB sequence, with its unnormalised probability."""
    paths = {}
    for path in product(range(5), repeat=len(scores)):
        tags = ["O", *(SCHEMA.tags[i] for i in path)]
        if all(tag[0] != "I" or tags[t - 1][2:] == tag[2:] for t, tag in enumerate(tags)):
            moves = sum(network.chain.weights[path[t - 1], path[t]] for t in range(1, len(path)))
            paths[path] = (sum(scores[t, i] for t, i in enumerate(path)) + moves).exp().item()
    return paths


@quick
@given(st.integers(0, 999))
def test_chain_equals_enumeration(seed):
    network, output = random_case(seed)
    partitions = network.chain.log_partition(output.tags, output.mask).exp().tolist()
    marginals = network.chain.log_marginals(output.tags, output.mask).exp().tolist()
    for row, length in enumerate(LENGTHS):
        paths = valid_paths(network, output.tags[row, :length])
        total = sum(paths.values())
        assert partitions[row] == pytest.approx(total, rel=1e-4)
        for t, tag in product(range(length), range(5)):
            expected = sum(p for path, p in paths.items() if path[t] == tag) / total
            assert marginals[row][t][tag] == pytest.approx(expected, abs=1e-5)


@quick
@given(st.integers(0, 999))
def test_joint_decoding_equals_enumeration_of_consistent_readings(seed):
    network, output = random_case(seed)
    intents, paths, intent_confidences, confidences = (x.tolist() for x in choose_jointly(network, output))
    for row, length in enumerate(LENGTHS):
        every = valid_paths(network, output.tags[row, :length])
        readings = [
            {path: p * prior for path, p in every.items() if all(SCHEMA.allows(intent, SCHEMA.tags[i]) for i in path)}
            for intent, prior in zip(SCHEMA.intents, output.intents[row].exp().tolist(), strict=True)
        ]
        masses = [sum(own.values()) for own in readings]
        best = readings[masses.index(max(masses))]
        assert intents[row] == masses.index(max(masses))
        assert tuple(paths[row][:length]) == max(best, key=best.get)
        assert intent_confidences[row] == pytest.approx(max(masses) / sum(masses), rel=1e-4)
        assert confidences[row] == pytest.approx(max(best.values()) / sum(masses), rel=1e-4)


@pytest.mark.parametrize("options", [Settings(), Settings.paper()], ids=["default", "paper"])
def test_padding_changes_nothing(options):
    network = network_of(options)
    alone, together = network([("a", " B")]), network([("b", "c", "d", "e" * 40, "f"), ("a", " B")])
    torch.testing.assert_close(alone.intents[0], together.intents[1])
    torch.testing.assert_close(alone.tags[0], together.tags[1, :2])


def test_a_mixed_batch_gives_the_papers_loss():
    network = network_of(replace(Settings.paper(), constraint_weight=0.3, one_hot_weight=0.2))
    labelled, unlabelled = Utterance(("a", "b"), "go", ("O", "B-to")), [Utterance(("b", "a", "c")), Utterance(("a",))]
    first, rest = network([labelled.words]), network([u.words for u in unlabelled])
    beliefs = rest.intents, rest.tags, rest.mask
    supervised = -first.intents[0, SCHEMA.intents.index("go")]
    supervised -= (first.tags[0, 0, 0] + first.tags[0, 1, SCHEMA.tags.index("B-to")]) / 2
    semantic = 0.3 * printed_loss(*beliefs, network.allowed) + 0.2 * one_hot_loss(*beliefs)

    torch.testing.assert_close(
        batch_loss(network, [unlabelled[0], labelled, unlabelled[1]]), supervised + semantic.mean()
    )
    torch.testing.assert_close(batch_loss(network, [labelled]), supervised)
    torch.testing.assert_close(batch_loss(network, unlabelled), semantic.mean())
    network.settings = replace(network.settings, constrain_labelled=True)
    assert batch_loss(network, [labelled]) > supervised
