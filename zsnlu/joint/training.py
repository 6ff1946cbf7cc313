"""The training loop."""

import logging
import random
from collections.abc import Sequence
from dataclasses import asdict

import torch
from torch import Tensor, nn
from tqdm import tqdm

from zsnlu.errors import ZsnluError
from zsnlu.joint.batches import epoch_batches
from zsnlu.joint.checkpoint import Checkpoint, Progress
from zsnlu.joint.data.corpus import Corpus
from zsnlu.joint.data.tagging import Utterance, misaligned, tagged, untagged
from zsnlu.joint.losses import intent_slot_loss, one_hot_loss, printed_loss
from zsnlu.joint.model import JointModel
from zsnlu.joint.network.embedding import vocabulary_of
from zsnlu.joint.network.heads import Network
from zsnlu.joint.network.pretrained import Pretrained
from zsnlu.joint.network.recurrent import recurrent_backbone
from zsnlu.joint.settings import Settings
from zsnlu.vectors.table import WordTable

log = logging.getLogger(__name__)

ENCODER_LEARNING_RATE = 8e-5
WARM_UP = 0.05
MAX_GRADIENT_NORM = 5.0


def fit(corpus: Corpus, settings: Settings, checkpoint: Checkpoint | None = None) -> JointModel:
    """The model of the epoch with the best harmonic mean of intent and slot F on the development set."""
    _report(corpus)
    settings = settings.for_labels(len(corpus.labelled))
    labelled = [tagged(example) for example in corpus.labelled]
    pool = [untagged(text) for text in _pool(corpus, settings)]
    with torch.random.fork_rng():
        torch.manual_seed(settings.seed)
        network = _new_network(corpus, settings, labelled, pool).to("cuda" if torch.cuda.is_available() else "cpu")
        optimizer = _optimizer(network)
        progress = checkpoint.restore(network, optimizer) if checkpoint else Progress()
        if progress.history:
            log.info("resuming after epoch %d", len(progress.history))
        for epoch in range(len(progress.history), settings.epochs):
            loss = _train_epoch(network, optimizer, labelled, pool, epoch)
            scores = JointModel(network).score(corpus.development)
            progress.history.append(scores)
            if progress.best_epoch == epoch + 1:
                progress.best_weights = network.weights()
            if checkpoint:
                checkpoint.write(network, optimizer, progress)
            outcome = f", development {scores}" if corpus.development else ""
            log.info("epoch %d/%d: loss %.3f%s", epoch + 1, settings.epochs, loss, outcome)
    network.load_state_dict(progress.best_weights)
    record = {
        "training_labels": len(labelled),
        "development_labels": len(corpus.development),
        "unlabelled": len(pool),
        "epoch": progress.best_epoch,
        "development": [asdict(scores) for scores in progress.history if corpus.development],
    }
    return JointModel(network.eval(), record)


def batch_loss(network: Network, batch: Sequence[Utterance]) -> Tensor:
    """The paper's L(L, U): the supervised mean over labelled utterances, the semantic means over the rest."""
    settings = network.settings
    output = network([utterance.words for utterance in batch])
    has_label = torch.tensor([utterance.intent is not None for utterance in batch], device=output.mask.device)
    loss = output.intents.new_zeros(())
    if has_label.any():
        loss = loss + network.supervised_loss(output[has_label], [u for u in batch if u.intent]).mean()
    constrained = output[~has_label | settings.constrain_labelled]
    if len(constrained.mask):
        beliefs = constrained.intents, network.tag_probabilities(constrained), constrained.mask
        if settings.constraint_weight:
            violation = (
                intent_slot_loss(*beliefs, network.allowed, negated_atoms=settings.negated_atoms)
                if settings.exactly_one
                else printed_loss(*beliefs, network.allowed)
            )
            loss = loss + settings.constraint_weight * violation.mean()
        if settings.one_hot_weight:
            loss = loss + settings.one_hot_weight * one_hot_loss(*beliefs).mean()
    return loss


def _train_epoch(
    network: Network, optimizer: torch.optim.Optimizer, labelled: list[Utterance], pool: list[Utterance], epoch: int
) -> float:
    settings = network.settings
    # Seeded by the epoch, so that a resumed run equals an unbroken one.
    rng = random.Random(f"{settings.seed}/{epoch}")
    torch.manual_seed(rng.getrandbits(63))
    batches = epoch_batches(network, labelled, pool, epoch / settings.epochs, rng)
    network.train()
    total = 0.0
    hidden = None if log.isEnabledFor(logging.INFO) else True  # None: shown on a terminal only
    for step, batch in enumerate(tqdm(batches, f"epoch {epoch + 1}", leave=False, disable=hidden)):
        done = (epoch + (step + 0.5) / len(batches)) / settings.epochs
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * (min(done / WARM_UP, 1 - done) if settings.anneal else 1)
        loss = batch_loss(network, batch)
        if not loss.isfinite():
            raise ZsnluError(f"training diverged in epoch {epoch + 1}. Lower the learning rate or the loss weights.")
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), MAX_GRADIENT_NORM)
        optimizer.step()
        total += loss.item()
    return total / len(batches)


def _pool(corpus: Corpus, settings: Settings) -> Sequence[str]:
    """No more than the epochs can draw, however long the log."""
    if not (settings.constraint_weight or settings.one_hot_weight or settings.self_training):
        return []
    size = min(len(corpus.unlabelled), settings.epochs * settings.unlabelled_per_epoch)
    return random.Random(settings.seed).sample(corpus.unlabelled, size)


def _new_network(corpus: Corpus, settings: Settings, labelled: list[Utterance], pool: list[Utterance]) -> Network:
    if settings.encoder:
        return Network(settings, corpus.schema, Pretrained.fetch(settings.encoder))
    vocabulary = vocabulary_of((u.words for u in labelled), (u.words for u in pool))
    table = WordTable.bundled() if settings.word_table else None
    return Network(settings, corpus.schema, recurrent_backbone(settings, vocabulary, table))


def _optimizer(network: Network) -> torch.optim.Optimizer:
    rate = network.settings.learning_rate
    backbone = list(network.backbone.parameters())
    heads = [p for name, p in network.named_parameters() if not name.startswith("backbone.")]
    groups = [
        {"params": backbone, "peak": ENCODER_LEARNING_RATE if network.settings.encoder else rate},
        {"params": heads, "peak": rate},
    ]
    return torch.optim.Adam(groups, fused=True)


def _report(corpus: Corpus) -> None:
    sizes = map(len, (corpus.labelled, corpus.development, corpus.unlabelled))
    log.info("%d labelled utterances to learn from, %d to choose the epoch, %d unlabelled", *sizes)
    for example in corpus.labelled:
        for slot in misaligned(example):
            value = example.text[slot.start : slot.end]
            log.warning(
                "%s: %r (%s) cuts through a word; it is learned as whole words.", example.origin, value, slot.name
            )
