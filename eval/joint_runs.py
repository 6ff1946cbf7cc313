"""What the joint experiments share: the command line, and a file of finished runs to resume from."""

import json
import logging
import time
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from eval.output import RESULTS
from zsnlu.joint import JointModel, Settings
from zsnlu.joint.checkpoint import Checkpoint
from zsnlu.joint.data.corpus import Corpus
from zsnlu.joint.data.examples import Example
from zsnlu.joint.training import fit
from zsnlu.storage import write_atomically

WORK = Path(__file__).parent / "work" / "joint"

Run = dict[str, Any]


def experiment_parser(description: str | None, name: str) -> ArgumentParser:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    torch.set_flush_denormal(True)  # Adam's moments of rare words decay into numbers that a CPU is slow on
    parser = ArgumentParser(description=description, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the data set's folder")
    parser.add_argument("--runs", type=Path, default=RESULTS / f"{name}.jsonl", help="finished runs, which are skipped")
    return parser


class RunLog:
    def __init__(self, path: Path) -> None:
        self.path = path
        lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
        self.runs: list[Run] = [json.loads(line) for line in lines]

    def ensure(self, key: Run, corpus: Corpus, settings: Settings, test: Sequence[Example]) -> None:
        """Train and score, unless the run named by `key` is already there."""
        settings = settings.for_labels(len(corpus.labelled))
        if finished := next((run for run in self.runs if key.items() <= run.items()), None):
            if Settings(**finished["settings"]) != settings:
                raise SystemExit(f"{self.path} holds {key} with other settings. Name a new file with --runs.")
            return
        checkpoint = Checkpoint.beside(WORK / self.path.stem, corpus, settings)
        started = time.process_time()
        model = fit(corpus, settings, checkpoint)
        record = model.record | {
            "development": model.record["development"][model.record["epoch"] - 1 :][:1],
            "cpu_seconds": round(time.process_time() - started),
            "threads": torch.get_num_threads(),
        }
        self.runs.append(key | self.measure(model, test) | record | {"settings": asdict(settings)})
        write_atomically(self.path, "".join(json.dumps(run) + "\n" for run in self.runs))
        checkpoint.remove()

    @staticmethod
    def measure(model: JointModel, test: Sequence[Example]) -> Run:
        slots_of = model.network.schema.slots_of
        predictions = model.predict_all([example.text for example in test])
        foreign = sum(any(e.entity not in slots_of[p.intent.name] for e in p.entities) for p in predictions)
        strict = model.score(test, strict=True).slot_f1
        return asdict(model.score(test)) | {"strict_slot_f1": strict, "with_foreign_slot": foreign}
