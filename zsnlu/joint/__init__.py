"""Intents and slots from a few labelled utterances and an unlabelled log.

from zsnlu import joint
joint.train("nlu.yml", "model", unlabelled="log.txt")
joint.load("model").predict("明日の札幌の天気は?").to_dict()
"""

from zsnlu.errors import require

for _module in ("torch", "safetensors", "yaml"):
    require(_module, "joint")

from zsnlu.joint.api import evaluate, load, train  # noqa: E402
from zsnlu.joint.model import Entity, Intent, JointModel, Prediction  # noqa: E402
from zsnlu.joint.scores import Scores  # noqa: E402
from zsnlu.joint.settings import Settings  # noqa: E402

__all__ = ["Entity", "Intent", "JointModel", "Prediction", "Scores", "Settings", "evaluate", "load", "train"]
