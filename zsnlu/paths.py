"""Where the bundled data lies: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_DATA = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

RESOURCES = _DATA / "resources"
SAMPLE_KBS = _DATA / "kb"
DEFAULT_MODEL = RESOURCES / "model"


def read_rows(path: Path) -> list[list[str]]:
    """The rows of a bundled tab-separated file, without comments and blank lines."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if line.strip() and not line.startswith("#")]
