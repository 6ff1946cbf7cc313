"""The whole network: a backbone, an intent head and a slot head."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from zsnlu.joint.data.schema import Schema
from zsnlu.joint.data.tagging import Utterance
from zsnlu.joint.network.chain import Chain
from zsnlu.joint.network.embedding import Words
from zsnlu.joint.network.pretrained import Pretrained
from zsnlu.joint.network.recurrent import BiLstm, EncoderDecoder
from zsnlu.joint.settings import Settings

Backbone = BiLstm | EncoderDecoder | Pretrained


@dataclass(frozen=True)
class Output:
    intents: Tensor  # [batch, intent], log-probabilities
    tags: Tensor  # [batch, word, tag], log-probabilities of each word on its own
    mask: Tensor  # [batch, word]

    def __getitem__(self, rows: Tensor) -> "Output":
        return Output(self.intents[rows], self.tags[rows], self.mask[rows])


class Network(nn.Module):
    allowed: Tensor

    def __init__(self, settings: Settings, schema: Schema, backbone: Backbone) -> None:
        super().__init__()
        self.settings, self.schema, self.backbone = settings, schema, backbone
        self.intent_head = _head(backbone.utterance_width, settings.units, len(schema.intents))
        self.slot_head = _head(backbone.word_width, settings.units, len(schema.tags))
        # Without a CRF the weights stay zero, and the chain only keeps decoding valid.
        self.chain = Chain(schema.tags).requires_grad_(settings.crf)
        allowed = [[schema.allows(intent, tag) for tag in schema.tags] for intent in schema.intents]
        self.register_buffer("allowed", torch.tensor(allowed), persistent=False)
        self._tag_ids = {tag: i for i, tag in enumerate(schema.tags)}

    def forward(self, batch: Sequence[Words]) -> Output:
        lengths = torch.tensor([len(words) for words in batch])
        mask = (torch.arange(max(map(len, batch))) < lengths[:, None]).to(self.allowed.device)
        utterances, words = self.backbone(batch, mask)
        intents, tags = self.intent_head(utterances), self.slot_head(words)
        return Output(intents.log_softmax(-1), tags.log_softmax(-1), mask)

    def weights(self) -> dict[str, Tensor]:
        """A snapshot on the CPU, sharing no memory, as safetensors wants it."""
        return {name: tensor.to("cpu", copy=True).contiguous() for name, tensor in self.state_dict().items()}

    def tag_probabilities(self, output: Output) -> Tensor:
        """Log-probabilities of each word's tag, its neighbours taken into account by a CRF."""
        if self.settings.crf:
            return self.chain.log_marginals(output.tags, output.mask)
        return output.tags

    def supervised_loss(self, output: Output, gold: Sequence[Utterance]) -> Tensor:
        """The paper's MultiTaskLoss: the intent's cross-entropy plus the words' mean."""
        device, mask = output.mask.device, output.mask
        intents = torch.tensor([self.schema.intents.index(str(u.intent)) for u in gold])
        path = pad_sequence([torch.tensor([self._tag_ids[t] for t in u.tags]) for u in gold], True)
        path = nn.functional.pad(path, (0, mask.shape[1] - path.shape[1])).to(device)
        if self.settings.crf:
            fit = self.chain.path_score(output.tags, mask, path)
            fit = fit - self.chain.log_partition(output.tags, mask)
        else:
            fit = (output.tags.gather(2, path[..., None]).squeeze(2) * mask).sum(1)
        intent_loss = nn.functional.nll_loss(output.intents, intents.to(device), reduction="none")
        return intent_loss - fit / mask.sum(1)


def _head(width: int, units: int, classes: int) -> nn.Module:
    return nn.Sequential(nn.Linear(width, units), nn.ReLU(), nn.Linear(units, classes))
