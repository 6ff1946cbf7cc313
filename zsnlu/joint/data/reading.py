"""From a path to examples, by the path's kind."""

import logging
from pathlib import Path

from zsnlu.errors import ZsnluError
from zsnlu.joint.data.conll import read_conll
from zsnlu.joint.data.examples import Example, text_key, text_problem
from zsnlu.joint.data.rasa import read_rasa, read_rasa_folder
from zsnlu.joint.data.snips import read_snips
from zsnlu.storage import read_text

log = logging.getLogger(__name__)

READERS = {".yml": read_rasa, ".yaml": read_rasa, ".json": read_snips}
READERS |= dict.fromkeys((".conll", ".tsv", ".iob", ".bio", ".txt"), read_conll)
FORMATS = "a Snips folder, Rasa YAML (.yml, or its data folder) or CoNLL (.conll)"


def read_training(path: Path) -> list[Example]:
    """A Snips folder gives its `train_*` files, less the texts that its `validate_*` files hold."""
    if path.match("validate_*.json"):
        raise ZsnluError(f"{path} is a Snips test file. Train on its folder or a train_* file.")
    if not path.is_dir():
        return _some(_read_file(path), path)
    if not _is_snips(path):
        return _some(read_rasa_folder(path), path)
    test_texts = {text_key(example.text) for example in _read_folder(path, "validate")}
    examples = [e for e in _read_folder(path, "train") if text_key(e.text) not in test_texts]
    return _some(examples, path / "train_*.json")


def read_test(path: Path) -> list[Example]:
    """A Snips folder gives its `validate_*` files."""
    if path.is_dir() and _is_snips(path):
        return _some(_read_folder(path, "validate"), path / "validate_*.json")
    return _some(read_rasa_folder(path) if path.is_dir() else _read_file(path), path)


def read_unlabelled(path: Path) -> list[str]:
    """One utterance a line. A stray line in a long log is reported and does not stop the work."""
    texts = []
    for number, line in enumerate(map(str.strip, read_text(path).splitlines()), 1):
        if not (problem := text_problem(line)):
            texts.append(line)
        elif line:
            log.warning("%s, line %d is skipped: %s", path, number, problem)
    if not texts:
        raise ZsnluError(f"{path} holds no text. Write one utterance a line.")
    return texts


def _read_file(path: Path) -> list[Example]:
    if not path.exists():
        raise ZsnluError(f"{path} does not exist. Give {FORMATS}.")
    if path.suffix.lower() not in READERS:
        raise ZsnluError(f"{path}: its extension names no known format. Give {FORMATS}.")
    return READERS[path.suffix.lower()](path)


def _is_snips(folder: Path) -> bool:
    return any(path.name.startswith(("train_", "validate_")) for path in folder.rglob("*.json"))


def _read_folder(folder: Path, prefix: str) -> list[Example]:
    return [e for path in sorted(folder.rglob(f"{prefix}_*.json")) for e in read_snips(path)]


def _some(examples: list[Example], path: Path) -> list[Example]:
    if not examples:
        raise ZsnluError(f"{path}: found no labelled utterance. Give {FORMATS}.")
    return examples
