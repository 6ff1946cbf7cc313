"""Training, loading and scoring, given paths."""

from pathlib import Path

from zsnlu.joint.checkpoint import Checkpoint
from zsnlu.joint.data.corpus import divide
from zsnlu.joint.data.reading import read_test, read_training, read_unlabelled
from zsnlu.joint.data.schema import Schema
from zsnlu.joint.model import KIND, JointModel
from zsnlu.joint.scores import Scores
from zsnlu.joint.settings import Settings
from zsnlu.joint.training import fit
from zsnlu.storage import check_replaceable


def train(
    data: str | Path,
    out: str | Path,
    *,
    labelled: int | None = None,
    unlabelled: str | Path | None = None,
    development: int | None = None,
    schema: str | Path | None = None,
    settings: Settings | None = None,
) -> JointModel:
    """Train a model and write it to `out`. After an interruption, the same call resumes."""
    out, settings = Path(out), settings or Settings()
    check_replaceable(out, KIND)
    corpus = divide(
        read_training(Path(data)),
        read_unlabelled(Path(unlabelled)) if unlabelled else (),
        labelled=labelled,
        development=development,
        schema=Schema.read(Path(schema)) if schema else None,
        seed=settings.seed,
    )
    checkpoint = Checkpoint.beside(out, corpus, settings)
    model = fit(corpus, settings, checkpoint)
    model.save(out)
    checkpoint.remove()
    return model


def load(folder: str | Path) -> JointModel:
    return JointModel.load(Path(folder))


def evaluate(model: JointModel, data: str | Path) -> Scores:
    """Score a labelled file, or the `validate_*` files of a Snips folder."""
    return model.score(read_test(Path(data)))
