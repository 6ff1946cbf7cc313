"""The state of a training run after an epoch, in one safetensors file."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import Tensor
from torch.optim import Optimizer

from zsnlu.errors import ZsnluError
from zsnlu.joint.data.corpus import Corpus
from zsnlu.joint.network.heads import Network
from zsnlu.joint.scores import Scores
from zsnlu.joint.settings import Settings
from zsnlu.storage import write_atomically
from zsnlu.version import __version__


@dataclass
class Progress:
    history: list[Scores] = field(default_factory=list)  # on the development set, one an epoch
    best_weights: dict[str, Tensor] = field(default_factory=dict)

    @property
    def best_epoch(self) -> int:
        """Counted from 1. Of equals the latest wins, so without a development set it is the last."""
        return max((scores.harmonic_mean, epoch) for epoch, scores in enumerate(self.history, 1))[1]


@dataclass(frozen=True)
class Checkpoint:
    path: Path

    @classmethod
    def beside(cls, out: Path, corpus: Corpus, settings: Settings) -> "Checkpoint":
        """Named after the data and settings, so that another run neither resumes nor overwrites it."""
        examples = [[(e.text, e.intent, e.slots) for e in part] for part in (corpus.labelled, corpus.development)]
        run = ascii((__version__, settings, examples, corpus.unlabelled, corpus.schema.slots_of))
        return cls(Path(f"{out.resolve()}.{hashlib.sha256(run.encode()).hexdigest()[:10]}.checkpoint"))

    def write(self, network: Network, optimizer: Optimizer, progress: Progress) -> None:
        groups = {"network": network.weights(), "best": progress.best_weights, **optimizer.state_dict()["state"]}
        tensors = {f"{group}/{name}": t for group, members in groups.items() for name, t in members.items()}
        write_atomically(self.path, save(tensors, {"history": json.dumps([asdict(s) for s in progress.history])}))

    def restore(self, network: Network, optimizer: Optimizer) -> Progress:
        if not self.path.exists():
            return Progress()
        try:
            with safe_open(self.path, "pt") as file:
                history = [Scores(**scores) for scores in json.loads(file.metadata()["history"])]
            groups: dict[str, dict[str, Tensor]] = {}
            for key, tensor in load_file(self.path).items():
                group, _, name = key.partition("/")
                groups.setdefault(group, {})[name] = tensor.clone()
            network.load_state_dict(groups.pop("network"))
            progress = Progress(history, groups.pop("best"))
            optimizer.load_state_dict(optimizer.state_dict() | {"state": {int(i): s for i, s in groups.items()}})
        except (SafetensorError, ValueError, KeyError, TypeError, RuntimeError) as error:
            raise ZsnluError(f"cannot resume from {self.path} ({error}). Delete it to start afresh.") from None
        return progress

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)
