"""Everything that shapes a model and its training."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from zsnlu.errors import UsageError

_PAPERS_WEIGHT, _ENOUGH_LABELS = 0.1, 200


@dataclass(frozen=True)
class Settings:
    """The defaults suit a few hundred to a few thousand labels."""

    architecture: Literal["bilstm", "encoder-decoder"] = "bilstm"
    encoder: str | None = None  # a Hugging Face name or folder, in place of `architecture`
    units: int = 128
    word_table: bool = True
    characters: bool = True
    crf: bool = True
    joint_decoding: bool = True
    dropout: float = 0.3
    word_dropout: float = 0.1

    constraint_weight: float | None = None  # the paper's w_c; by default, see `for_labels`
    one_hot_weight: float = 0.0  # the paper's w_o
    constrain_labelled: bool = False  # the paper's supervised Intent-slot-rel
    exactly_one: bool = True  # one intent, and one tag a word; false: `losses.printed_loss`
    negated_atoms: bool = False  # with `exactly_one`; see `losses.intent_slot_loss`
    swap_rate: float = 0.5
    self_training: bool = True

    epochs: int = 20
    min_labelled_per_epoch: int = 2000  # a smaller set is repeated
    unlabelled_per_epoch: int = 3000  # drawn anew from a larger pool
    unlabelled_start: float = 0.4  # the share of the epochs that see labelled utterances only
    batch_size: int = 32
    learning_rate: float = 1e-2
    anneal: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("units", "epochs", "batch_size", "learning_rate"):
            self._require(name, 0 < getattr(self, name) < math.inf, "above 0")
        for name in ("constraint_weight", "one_hot_weight", "unlabelled_per_epoch"):
            self._require(name, 0 <= (getattr(self, name) or 0) < math.inf, "of 0 or more")
        for name in ("word_dropout", "swap_rate", "unlabelled_start"):
            self._require(name, 0 <= getattr(self, name) <= 1, "from 0 to 1")
        self._require("dropout", 0 <= self.dropout < 1, "from 0 to below 1")
        self._require("seed", 0 <= self.seed < 2**63, "from 0 to 2**63 - 1")
        known = self.architecture in ("bilstm", "encoder-decoder")
        self._require("architecture", known, "out of bilstm and encoder-decoder")

    @classmethod
    def paper(cls) -> "Settings":
        """The proposed method, with the weight that the paper gives for Snips."""
        return cls(
            architecture="encoder-decoder",
            units=256,
            characters=False,
            crf=False,
            joint_decoding=False,
            word_dropout=0.0,
            constraint_weight=_PAPERS_WEIGHT,
            exactly_one=False,
            swap_rate=0.0,
            self_training=False,
            epochs=30,
            min_labelled_per_epoch=0,
            unlabelled_per_epoch=1_000_000,
            unlabelled_start=0.0,
            learning_rate=3e-3,
            anneal=False,
        )

    @classmethod
    def for_encoder(cls, name: str) -> "Settings":
        """A pretrained encoder needs few steps, and each is dear."""
        return cls(
            encoder=name,
            dropout=0.1,
            epochs=4,
            min_labelled_per_epoch=1000,
            unlabelled_per_epoch=500,
            batch_size=16,
        )

    def for_labels(self, count: int) -> "Settings":
        """With very few labels the semantic loss lowers the scores, so it is then used only on request."""
        default = _PAPERS_WEIGHT if count >= _ENOUGH_LABELS else 0.0
        return replace(self, constraint_weight=default) if self.constraint_weight is None else self

    def _require(self, name: str, holds: bool, allowed: str) -> None:
        if not holds:
            raise UsageError(f"{name} is {getattr(self, name)}. Give a value {allowed}.")
