"""A Hugging Face encoder as the backbone."""

from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from zsnlu.errors import ZsnluError, require
from zsnlu.joint.network.embedding import Words

WINDOW = 510


class Pretrained(nn.Module):
    """A word's state is the mean of the pieces that overlap it, whatever the tokenizer."""

    def __init__(self, encoder: Any, tokenizer: Any) -> None:
        super().__init__()
        self.encoder, self.tokenizer = encoder.float(), tokenizer
        self.utterance_width = self.word_width = encoder.config.hidden_size
        tokenizer.no_padding()
        tokenizer.enable_truncation(WINDOW)

    @classmethod
    def fetch(cls, name: str) -> "Pretrained":
        require("transformers", "encoder")
        from transformers import AutoModel, AutoTokenizer

        is_path = name.startswith((".", "~")) or Path(name).anchor or name.count("/") > 1
        if is_path and not Path(name).is_dir():
            raise ZsnluError(f"the encoder folder {name} does not exist. Check the path.")
        try:
            tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            encoder = AutoModel.from_pretrained(name, trust_remote_code=False, use_safetensors=True)
            return cls(encoder, tokenizer.backend_tokenizer)
        except (OSError, ValueError, ImportError, AttributeError) as error:
            raise ZsnluError(
                f"cannot load the encoder {name}: {error}\nGive the name or folder of a BERT-like "
                "model with safetensors weights and a fast tokenizer."
            ) from None

    @classmethod
    def load(cls, folder: Path) -> "Pretrained":
        """Its shape alone. The weights are stored with the rest of the network."""
        require("transformers", "encoder")
        from tokenizers import Tokenizer
        from transformers import AutoConfig, AutoModel

        config = AutoConfig.from_pretrained(folder, local_files_only=True, trust_remote_code=False)
        # Named here, since a config may otherwise name an attention kernel to download.
        encoder = AutoModel.from_config(config, trust_remote_code=False, attn_implementation="eager")
        return cls(encoder, Tokenizer.from_file(str(folder / "tokenizer.json")))

    def save(self, folder: Path) -> None:
        self.encoder.config.save_pretrained(folder)
        self.tokenizer.save(str(folder / "tokenizer.json"))

    def forward(self, batch: Sequence[Words], mask: Tensor) -> tuple[Tensor, Tensor]:
        encodings = [self.tokenizer.encode("".join(words)) for words in batch]
        windows = [[encoding, *encoding.overflowing] for encoding in encodings]
        ids = [torch.tensor(window.ids) for group in windows for window in group]
        padded = pad_sequence(ids, batch_first=True, padding_value=-1).to(mask.device)
        is_piece = padded >= 0
        hidden = self.encoder(input_ids=padded * is_piece, attention_mask=is_piece.long())[0]
        offsets = [[span for window in group for span in window.offsets] for group in windows]
        pieces = hidden[is_piece].split([len(spans) for spans in offsets])
        words = [_pool(*parts) for parts in zip(batch, offsets, pieces, strict=True)]
        return torch.stack([p.mean(0) for p in pieces]), pad_sequence(words, batch_first=True)


def _pool(words: Words, offsets: list[tuple[int, int]], pieces: Tensor) -> Tensor:
    bounds = torch.tensor([0, *accumulate(map(len, words))])
    starts, ends = torch.tensor(offsets).T
    overlaps = ((starts < bounds[1:, None]) & (bounds[:-1, None] < ends)).to(pieces)
    return overlaps @ pieces / overlaps.sum(1, keepdim=True).clamp_min(1)
