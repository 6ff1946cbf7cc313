"""LSTM backbones. A backbone gives one state an utterance and one a word."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from zsnlu.joint.losses import IMPOSSIBLE
from zsnlu.joint.network.embedding import Embedding, Words
from zsnlu.joint.settings import Settings
from zsnlu.vectors.table import WordTable


class EncoderDecoder(nn.Module):
    """Section 3.1 of the paper: a BiLSTM encoder and an LSTM decoder on the same embeddings."""

    def __init__(self, settings: Settings, embedding: Embedding) -> None:
        super().__init__()
        units = settings.units
        self.embedding, self.dropout = embedding, Dropout(settings.dropout)
        self.encoder = nn.LSTM(embedding.width, units, batch_first=True, bidirectional=True)
        self.decoder = nn.LSTM(embedding.width, units, batch_first=True)
        self.conversion = nn.Linear(2 * units, units, bias=False)
        self.utterance_width, self.word_width = 2 * units, 3 * units

    def forward(self, batch: Sequence[Words], mask: Tensor) -> tuple[Tensor, Tensor]:
        embedded = self.dropout(self.embedding(batch))
        encoded, last = map(self.dropout, _encode(self.encoder, embedded, mask))
        decoded = self.dropout(self.decoder(embedded)[0])
        energies = decoded @ self.conversion(encoded).mT
        context = energies.masked_fill(~mask[:, None], IMPOSSIBLE).softmax(-1) @ encoded
        return last, torch.cat([decoded, context], -1)


class BiLstm(nn.Module):
    """Each word is tagged from its own state and the utterance's maximum."""

    def __init__(self, settings: Settings, embedding: Embedding) -> None:
        super().__init__()
        units = settings.units
        self.embedding, self.dropout = embedding, Dropout(settings.dropout)
        self.encoder = nn.LSTM(embedding.width, units, batch_first=True, bidirectional=True)
        self.utterance_width, self.word_width = 2 * units, 4 * units

    def forward(self, batch: Sequence[Words], mask: Tensor) -> tuple[Tensor, Tensor]:
        encoded, _ = _encode(self.encoder, self.dropout(self.embedding(batch)), mask)
        pooled = self.dropout(encoded.masked_fill(~mask[..., None], IMPOSSIBLE).max(1).values)
        return pooled, torch.cat([self.dropout(encoded), pooled[:, None].expand_as(encoded)], -1)


class Dropout(nn.Dropout):
    """The same as its parent, whose Bernoulli sampling is several times slower on a CPU."""

    def forward(self, input: Tensor) -> Tensor:
        if not self.training:
            return input
        return input * ((torch.rand_like(input) >= self.p) / (1 - self.p))


def _encode(lstm: nn.LSTM, embedded: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
    """Every word's state, and the last state of each direction. Padding reaches neither."""
    lengths = mask.sum(1).cpu()
    packed = pack_padded_sequence(embedded, lengths, batch_first=True, enforce_sorted=False)
    states, (last, _) = lstm(packed)
    return pad_packed_sequence(states, batch_first=True)[0], torch.cat(list(last), -1)


def recurrent_backbone(settings: Settings, vocabulary: Words, table: WordTable | None) -> BiLstm | EncoderDecoder:
    architecture = BiLstm if settings.architecture == "bilstm" else EncoderDecoder
    return architecture(settings, Embedding(settings, vocabulary, table))
