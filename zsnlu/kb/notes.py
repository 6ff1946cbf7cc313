"""Word what a table's reader left out or rearranged."""

import tomllib
from functools import cache

from zsnlu.kb.graph import Note
from zsnlu.paths import RESOURCES


@cache
def _wordings() -> dict[str, dict[str, str]]:
    return tomllib.loads((RESOURCES / "language" / "tables.toml").read_text(encoding="utf-8"))["notes"]


def word_note(note: Note, language: str = "en") -> str:
    """A sentence in `en` or `ja`, after the file and the sheet."""
    wording = _wordings().get(note.kind, {}).get(language, f"{note.kind} {{}}")
    return f"{', '.join(filter(None, (note.file, note.sheet)))}: {wording.format(', '.join(note.places))}"
