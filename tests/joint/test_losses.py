"""The losses against the definition itself: a sum over every truth assignment."""

from itertools import product

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from zsnlu.joint.losses import intent_slot_loss, one_hot_loss, printed_loss

quick = settings(max_examples=15, derandomize=True, deadline=None, database=None)
LOSSES = {
    "one-hot": lambda intents, tags, mask, allowed: one_hot_loss(intents, tags, mask),
    "definition": lambda *beliefs: intent_slot_loss(*beliefs, negated_atoms=True),
    "categorical": lambda *beliefs: intent_slot_loss(*beliefs, negated_atoms=False),
    "printed": printed_loss,
}


def enumerated(p, holds, negated_atoms=True):
    worlds = torch.tensor([x for x in product([False, True], repeat=len(p)) if holds(x)])
    return -torch.where(worlds, p, 1 - p if negated_atoms else 1).prod(1).sum().log()


def enumerated_one_hot(intents, tags):
    def one(p):
        return enumerated(p, lambda x: sum(x) == 1)

    return one(intents) + torch.stack([one(word) for word in tags]).mean()


def enumerated_relation(intents, tags, allowed, name):
    count, width = len(intents), tags.shape[1]

    def holds(x):
        intent, words = x[:count], [x[i : i + width] for i in range(count, len(x), width)]
        sentence = any(
            intent[i] and all(any(word[j] for j in range(width) if allowed[i][j]) for word in words)
            for i in range(count)
        )
        return sentence and (name == "printed" or all(sum(atoms) == 1 for atoms in [intent, *words]))

    return enumerated(torch.cat([intents, tags.flatten()]), holds, name != "categorical")


@pytest.mark.parametrize("name", LOSSES)
@quick
@given(seed=st.integers(0, 999), intent_count=st.integers(1, 3), tag_count=st.integers(1, 3))
def test_values_and_gradients_equal_enumeration(name, seed, intent_count, tag_count):
    torch.manual_seed(seed)
    lengths = [3, 1, 2]
    logits = [(2 * torch.randn(*s).double()).requires_grad_() for s in [(3, intent_count), (3, 3, tag_count)]]
    allowed = (torch.rand(intent_count, tag_count) < 0.5) | (torch.arange(tag_count) == 0)
    intents, tags = (x.log_softmax(-1) for x in logits)

    actual = LOSSES[name](intents, tags, torch.arange(3) < torch.tensor(lengths)[:, None], allowed)
    rows = [(intents[row].exp(), tags[row, :length].exp()) for row, length in enumerate(lengths)]
    expected = torch.stack(
        [enumerated_one_hot(*p) if name == "one-hot" else enumerated_relation(*p, allowed.tolist(), name) for p in rows]
    )

    torch.testing.assert_close(actual, expected)
    torch.testing.assert_close(*(torch.autograd.grad(x.sum(), logits, retain_graph=True) for x in (actual, expected)))


@pytest.mark.parametrize("name", LOSSES)
@pytest.mark.parametrize("scale", [0, 1, 1e4])
def test_finite_on_long_and_saturated_input(name, scale):
    torch.manual_seed(0)
    logits = [(scale * torch.randn(*shape)).requires_grad_() for shape in [(2, 7), (2, 2000, 30)]]
    allowed = (torch.rand(7, 30) < 0.2) | (torch.arange(30) == 0)
    loss = LOSSES[name](*(x.log_softmax(-1) for x in logits), torch.ones(2, 2000, dtype=torch.bool), allowed)
    assert all(x.isfinite().all() for x in (loss, *torch.autograd.grad(loss.sum(), logits)))


@pytest.mark.parametrize("name", ["definition", "categorical"])
def test_zero_when_certainly_satisfied_and_still_pushing_when_certainly_violated(name):
    logits = torch.tensor([[200.0, 0], [0, 200]], requires_grad=True)
    tags = torch.tensor([[[0, 200.0]], [[0, 200]]]).log_softmax(-1)
    allowed = torch.tensor([[True, True], [True, False]])
    loss = LOSSES[name](logits.log_softmax(-1), tags, torch.ones(2, 1, dtype=torch.bool), allowed)
    assert loss[0] == 0
    assert loss[1] > 190
    assert torch.autograd.grad(loss[1], logits)[0][1, 0] < -0.1
