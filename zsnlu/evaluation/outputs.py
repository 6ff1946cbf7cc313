"""Keep an evaluation's files from replacing anything but earlier ones of their kind."""

from collections.abc import Iterable
from pathlib import Path

from zsnlu.errors import ZsnluError


def check_output(path: Path, kind: str, opening: str, taken: Iterable[Path]) -> None:
    """Files of this kind start with `opening`. `taken` holds the call's other files and folders."""
    if any(path.resolve().is_relative_to(other.resolve()) for other in taken):
        raise ZsnluError(f"{path} is, or lies in, another path of this call. Choose another name for the {kind}.")
    if path.exists() and not _starts_with(path, opening.encode()):
        raise ZsnluError(f"{path} exists and is not a {kind}, so it is left as it is. Choose another name.")


def _starts_with(path: Path, opening: bytes) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(opening)) == opening
