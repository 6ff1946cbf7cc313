"""Semantic losses (Xu et al. 2018; Tsuchida's Intent-slot-rel), all in log space.

Shapes: `intents` [batch, intent] and `tags` [batch, word, tag] are log-probabilities, `mask`
[batch, word] is true on real words, `allowed` [intent, tag]. Each loss is one value an utterance.
"""

import torch
from torch import Tensor

# Finite, so that a sum of nothing but impossible terms has a gradient and not a NaN.
IMPOSSIBLE = -1e9
TINY = 1e-14
COUNTED_INTENTS = 7


def exactly_one(log_p: Tensor) -> Tensor:
    """log(p_i * prod_{j != i} (1 - p_j)) for each i of the last axis, where p sums to 1."""
    is_top = torch.zeros_like(log_p, dtype=torch.bool).scatter(-1, log_p.argmax(-1, True), True)
    others = log_p.masked_fill(is_top, IMPOSSIBLE)
    # Only the top p can round to 1, and its complement is the sum of the others.
    not_top = others.logsumexp(-1, keepdim=True)
    not_other = torch.log1p(-others.exp())
    return log_p + not_other.sum(-1, keepdim=True) + torch.where(is_top, 0, not_top - not_other)


def one_hot_loss(intents: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
    """The intent's One-hot loss plus the mean of the words' One-hot losses."""
    per_word = exactly_one(tags).logsumexp(-1).masked_fill(~mask, 0)
    return -exactly_one(intents).logsumexp(-1) - per_word.sum(1) / mask.sum(1)


def intent_slot_loss(intents: Tensor, tags: Tensor, mask: Tensor, allowed: Tensor, *, negated_atoms: bool) -> Tensor:
    """-log P(some intent holds, and every word's tag is one of that intent's).

    The assignments counted have one true intent and one true tag a word. With `negated_atoms`,
    each false atom weighs (1 - p), as in the definition. Without, it weighs 1, because under a
    softmax its falsity follows from the true one.
    """
    if negated_atoms:
        intents, tags = exactly_one(intents), exactly_one(tags)
    word_fits = tags[:, :, None].masked_fill(~allowed, IMPOSSIBLE).logsumexp(-1)
    return -(intents + word_fits.masked_fill(~mask[..., None], 0).sum(1)).logsumexp(-1)


def printed_loss(intents: Tensor, tags: Tensor, mask: Tensor, allowed: Tensor) -> Tensor:
    """Intent-slot-rel as the paper prints it: independent atoms, of which any number may be true.

    The intents' clauses overlap, so they are counted by inclusion and exclusion. That is exact up to `COUNTED_INTENTS`
    intents. Of more, the likeliest are counted, which can only overstate the loss.
    """
    intents, likeliest = intents.double().topk(min(COUNTED_INTENTS, intents.shape[1]))
    bits = torch.arange(intents.shape[1], device=intents.device)
    subsets = (torch.arange(1, 2 ** len(bits), device=intents.device)[:, None] >> bits & 1).double()
    signs = -((-1.0) ** subsets.sum(1))
    within = subsets @ (1 - subsets).T == 0  # [smaller, larger]
    tags_of = (subsets @ allowed[likeliest].double()).clamp(max=1)  # [batch, subset, tag]
    suits_any = -torch.expm1(torch.log1p(-tags.double().exp().clamp(max=1 - TINY)) @ tags_of.mT)
    suits_all = (suits_any @ (signs[:, None] * within)).clamp(min=TINY)  # [batch, word, subset]
    clauses = intents @ subsets.T + (suits_all.log() * mask[..., None]).sum(1)
    largest = clauses.max(1, keepdim=True).values
    return -(largest[:, 0] + ((clauses - largest).exp() @ signs).clamp(min=TINY).log()).to(tags.dtype)
