"""A trained model: predicting with it, saving it and loading it."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save

from zsnlu.errors import ZsnluError
from zsnlu.joint.data.examples import Example, Slot, text_problem
from zsnlu.joint.data.schema import Schema
from zsnlu.joint.data.tagging import slots_at, word_spans, words_at
from zsnlu.joint.decoding import decode
from zsnlu.joint.network.heads import Network
from zsnlu.joint.network.pretrained import Pretrained
from zsnlu.joint.network.recurrent import recurrent_backbone
from zsnlu.joint.scores import Scores, score
from zsnlu.joint.settings import Settings
from zsnlu.storage import verify_folder, writing_folder
from zsnlu.vectors.table import WordTable

KIND = "joint model"
FORMAT = 1


@dataclass(frozen=True)
class Intent:
    name: str
    confidence: float


@dataclass(frozen=True)
class Entity:
    entity: str
    value: str
    start: int
    end: int
    role: str | None = None


@dataclass(frozen=True)
class Prediction:
    text: str
    intent: Intent
    entities: tuple[Entity, ...]

    def to_dict(self) -> dict[str, Any]:
        """The shape of Rasa's parse result."""
        entities = [{key: value for key, value in asdict(e).items() if value is not None} for e in self.entities]
        return {"text": self.text, "intent": asdict(self.intent), "entities": entities}


@dataclass(frozen=True)
class JointModel:
    network: Network
    record: dict[str, Any] = field(default_factory=dict)  # what it was trained on, and how each epoch scored

    def predict(self, text: str) -> Prediction:
        return self.predict_all([text])[0]

    def predict_all(self, texts: Sequence[str]) -> list[Prediction]:
        return [
            Prediction(e.text, Intent(e.intent, round(confidence, 4)), tuple(_entity(e.text, s) for s in e.slots))
            for e, confidence in self._label(texts)
        ]

    def score(self, gold: Sequence[Example], *, strict: bool = False) -> Scores:
        return score(gold, [example for example, _ in self._label([e.text for e in gold], strict)])

    def _label(self, texts: Sequence[str], strict: bool = False) -> list[tuple[Example, float]]:
        if problem := next(filter(None, map(text_problem, texts)), None):
            raise ZsnluError(problem)
        spans = [word_spans(text) for text in texts]
        readings = decode(self.network, list(map(words_at, texts, spans)))
        return [
            (
                Example(text, str(r.utterance.intent), slots_at(words, r.utterance.tags, strict=strict)),
                r.intent_confidence,
            )
            for text, words, r in zip(texts, spans, readings, strict=True)
        ]

    def save(self, out: Path) -> None:
        network, backbone = self.network, self.network.backbone
        description: dict[str, Any] = {
            "settings": asdict(network.settings),
            "schema": network.schema.slots_of,
            "record": self.record,
        }
        with writing_folder(out, KIND, FORMAT) as folder:
            (folder / "weights.safetensors").write_bytes(save(network.weights()))
            if isinstance(backbone, Pretrained):
                backbone.save(folder / "encoder")
            else:
                description["vocabulary"] = list(backbone.embedding.word_ids)
                # Its own copy, so that a later release's table cannot change this model's answers.
                if backbone.embedding.table:
                    backbone.embedding.table.save(folder / "vectors")
            (folder / "model.json").write_text(json.dumps(description, indent=1), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "JointModel":
        verify_folder(folder, KIND, FORMAT)
        try:
            description = json.loads((folder / "model.json").read_bytes())
            settings, schema = Settings(**description["settings"]), Schema(description["schema"])
            if settings.encoder:
                network = Network(settings, schema, Pretrained.load(folder / "encoder"))
            else:
                table = WordTable.load(folder / "vectors") if settings.word_table else None
                network = Network(settings, schema, recurrent_backbone(settings, description["vocabulary"], table))
            network.load_state_dict(load_file(folder / "weights.safetensors"))
            return cls(network.eval(), description["record"])
        except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
            raise ZsnluError(f"{folder} is not a usable {KIND} ({error}). Train it again.") from None


def _entity(text: str, slot: Slot) -> Entity:
    name, _, role = slot.name.partition("#")
    return Entity(name, text[slot.start : slot.end], slot.start, slot.end, role or None)
