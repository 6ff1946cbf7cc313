"""A trained model, and its folder: JSON, arrays and the CRFsuite file, so that opening one runs no code."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from zsnlu.errors import ZsnluError
from zsnlu.language import Language
from zsnlu.method import Method
from zsnlu.paths import DEFAULT_MODEL
from zsnlu.ranker import predicates, things
from zsnlu.ranker.calibration import Calibration
from zsnlu.ranker.link import Ranker
from zsnlu.ranker.shortlist import Scorer, column_names
from zsnlu.storage import verify_folder, writing_folder
from zsnlu.tagger.crf import Tagger

KIND, FORMAT = "zsnlu model", 2
READABLE_FORMATS = (1, 2)
_PARSER = "parser.json"
COLUMNS = {
    "subj": column_names(things.FEATURES),
    "pred": column_names(predicates.FEATURES),
    "obj": column_names(things.FEATURES),
}


def bundled_parser() -> dict[str, float]:
    return json.loads((DEFAULT_MODEL / _PARSER).read_bytes())


def _named(weights: np.ndarray, role: str) -> dict[str, float]:
    """Weights are stored by feature name, so that a later release can add features and still read them."""
    return dict(zip(COLUMNS[role], weights.tolist(), strict=True))


def _ordered(weights: dict[str, float], role: str) -> np.ndarray:
    return np.array([weights.get(name, 0) for name in COLUMNS[role]], np.float32)


def _describe(ranker: Ranker) -> dict[str, Any]:
    scorers = {role: {"bias": s.bias, "weights": _named(s.weights, role)} for role, s in ranker.scorers.items()}
    none_weights = _named(ranker.calibration.none_weights, min(scorers))
    return {"calibration": vars(ranker.calibration) | {"none_weights": none_weights}, "scorers": scorers}


def _restore(notes: dict[str, Any], pairs: np.ndarray | None = None) -> Ranker:
    scorers = {role: Scorer(_ordered(s["weights"], role), s["bias"], pairs) for role, s in notes["scorers"].items()}
    none_weights = _ordered(notes["calibration"]["none_weights"], min(scorers))
    return Ranker(scorers, Calibration(**notes["calibration"] | {"none_weights": none_weights}))


@dataclass(frozen=True)
class Model:
    language: Language
    method: Method
    tagger: Tagger
    things: Ranker
    predicates: Ranker
    parser: dict[str, float]  # weights by feature name
    sources: tuple[str, ...] = ()
    recipe: dict[str, Any] = field(default_factory=dict)  # the seed, the options and a user's own corpora
    digest: str = ""  # of the folder that it was loaded from

    def save(self, out: Path) -> None:
        notes = {
            "sources": self.sources,
            "method": asdict(self.method),
            "things": _describe(self.things),
            "predicates": _describe(self.predicates),
        }
        with writing_folder(out, KIND, FORMAT) as folder:
            self.language.save(folder)
            (folder / "tagger.crfsuite").write_bytes(self.tagger.data)
            (folder / "model.json").write_bytes(json.dumps(notes, indent=1).encode())
            (folder / _PARSER).write_bytes(json.dumps(self.parser, ensure_ascii=False, indent=0).encode())
            (folder / "recipe.json").write_bytes(json.dumps(self.recipe, ensure_ascii=False, indent=1).encode())
            if (pairs := self.predicates.scorers["pred"].pairs) is not None:
                np.save(folder / "type_pairs.npy", pairs)

    @classmethod
    def load(cls, folder: Path) -> "Model":
        digest = verify_folder(folder, KIND, *READABLE_FORMATS)
        try:
            notes = json.loads((folder / "model.json").read_bytes())
            method = Method(**notes["method"] | {"groups": tuple(notes["method"]["groups"])})
            pairs = np.load(folder / "type_pairs.npy") if "q-pair" in method.groups else None
            tagger = Tagger((folder / "tagger.crfsuite").read_bytes())
            rankers = _restore(notes["things"]), _restore(notes["predicates"], pairs)
            first_format = "answers" in notes  # it has no parser of its own
            parser = bundled_parser() if first_format else json.loads((folder / _PARSER).read_bytes())
            recipe = {} if first_format else json.loads((folder / "recipe.json").read_bytes())
            return cls(Language.load(folder), method, tagger, *rankers, parser, tuple(notes["sources"]), recipe, digest)
        except (ValueError, KeyError, TypeError, BadZipFile, FileNotFoundError) as error:
            raise ZsnluError(f"{folder} is not a whole model ({error}). Train it again.") from error
