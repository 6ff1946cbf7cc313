"""Reading text, and writing files and checksummed folders so that a crash loses nothing."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import xxhash

from zsnlu.errors import ZsnluError

MANIFEST = "manifest.json"
_ENCODINGS = ["utf_8", "utf_16", "euc_jis_2004", "cp932"]  # strictest first: much EUC-JP is also valid cp932


def decode(data: bytes, source: object) -> str:
    from charset_normalizer import from_bytes

    encodings = ["iso2022_jp_ext"] if b"\x1b$" in data and data.isascii() else _ENCODINGS  # it is also valid UTF-8
    # There is next to nothing to score, as scoring takes accented UTF-8 for cp932.
    matches = from_bytes(data, steps=1, chunk_size=1, threshold=10, cp_isolation=encodings, preemptive_behaviour=False)
    if not matches:
        raise ZsnluError(f"{source} is not text in UTF-8, UTF-16, Shift_JIS, EUC-JP or ISO-2022-JP. Save it as UTF-8.")
    return str(min(matches, key=lambda match: encodings.index(match.encoding)))


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes(), path)
    except OSError as error:
        raise ZsnluError(f"cannot read {path}: {error.strerror}. Check the path.") from error


def checksum(path: Path) -> str:
    digest = xxhash.xxh3_128()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def _sibling(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")


def write_atomically(path: Path, data: str | bytes | Iterable[bytes | memoryview], mode: int = 0o666) -> None:
    """The file has the permissions `mode`, less the umask, from its first byte on."""
    data = data.encode() if isinstance(data, str) else data
    draft = _sibling(path)
    try:
        draft.touch(mode, exist_ok=False)
        with draft.open("wb") as file:
            file.writelines([data] if isinstance(data, bytes) else data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _files(folder: Path) -> list[str]:
    paths = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return sorted(path for path in paths if path != MANIFEST)


def _manifest(folder: Path, kind: str) -> dict | None:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        return manifest if manifest["kind"] == kind and isinstance(manifest["files"], dict) else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def check_writable(out: Path) -> None:
    """Fail before the long work whose result would have nowhere to go."""
    above = next(folder for folder in (*out.resolve().parents, out) if folder.exists())
    if not above.is_dir() or not os.access(above, os.W_OK):
        raise ZsnluError(f"cannot write {out}, as {above} is not a folder that you may write in. Choose another place.")


def check_replaceable(out: Path, kind: str) -> None:
    """Refuse a target that holds anything but an earlier folder of this kind."""
    check_writable(out)
    if out.resolve() == Path.cwd():
        raise ZsnluError(f"{out} is the current folder, which cannot be replaced. Name a folder inside it.")
    if not out.exists() or (out.is_dir() and not any(out.iterdir())):
        return
    manifest = _manifest(out, kind)
    if manifest is None:
        raise ZsnluError(f"{out} exists and is not a {kind}, so it is left as it is. Choose another folder.")
    if strangers := [name for name in _files(out) if name not in manifest["files"]]:
        raise ZsnluError(f"{out} also holds {strangers[0]}, which would be lost. Move it, or choose another folder.")


@contextmanager
def writing_folder(out: Path, kind: str, version: int) -> Iterator[Path]:
    """Yield a draft folder, which gets a manifest and replaces `out` when the block succeeds."""
    check_replaceable(out, kind)
    out = out.resolve()
    draft, previous = _sibling(out), _sibling(out)
    draft.mkdir()
    try:
        yield draft
        files = {name: checksum(draft / name) for name in _files(draft)}
        manifest = json.dumps({"kind": kind, "format": version, "files": files}, indent=1)
        (draft / MANIFEST).write_text(manifest + "\n", encoding="utf-8")
        if out.exists():
            out.rename(previous)
        draft.rename(out)
    finally:
        if previous.exists() and not out.exists():
            previous.rename(out)
        shutil.rmtree(draft, ignore_errors=True)
        shutil.rmtree(previous, ignore_errors=True)


def verify_folder(folder: Path, kind: str, *versions: int) -> str:
    """Check a folder against its manifest, and return a digest of its contents."""
    manifest = _manifest(folder, kind)
    if manifest is None:
        cause = f"is not a {kind} (no readable {MANIFEST})" if folder.exists() else "does not exist"
        raise ZsnluError(f"{folder} {cause}. Give a folder that training wrote.")
    if manifest.get("format") not in versions:
        raise ZsnluError(
            f"{folder} has format {manifest.get('format')}; this zsnlu reads {max(versions)}. Upgrade zsnlu."
        )
    present = _files(folder)
    for name, expected in manifest["files"].items():
        if name not in present or checksum(folder / name) != expected:
            raise ZsnluError(f"{folder / name} is missing or damaged. Copy the {kind} again, or train it again.")
    return checksum(folder / MANIFEST)
