"""A labelled utterance, whatever file it came from."""

import unicodedata
from dataclasses import dataclass, field

from zsnlu.errors import ZsnluError

MAX_CHARACTERS = 2000


@dataclass(frozen=True)
class Slot:
    """`text[start:end]` fills the slot `name`. A Rasa role is part of the name: `city#from`."""

    name: str
    start: int
    end: int


@dataclass(frozen=True)
class Example:
    text: str
    intent: str
    slots: tuple[Slot, ...] = ()
    origin: str = field(default="an example", compare=False)

    def __post_init__(self) -> None:
        if problem := text_problem(self.text) or self._label_problem():
            raise ZsnluError(f"{self.origin}: {problem}")

    def _label_problem(self) -> str | None:
        if not self.intent.strip():
            return "the intent has no name. Give it one."
        previous_end = 0
        for slot in self.slots:
            if not slot.name.strip():
                return "a slot has no name. Give it one."
            if not previous_end <= slot.start <= slot.end <= len(self.text):
                return f"the slot {slot.name} is out of order or range. Correct its offsets."
            if not any(map(is_visible, self.text[slot.start : slot.end])):
                return f"the slot {slot.name} covers no text. Remove it or fill it."
            previous_end = slot.end
        return None


def trimmed_slot(name: str, start: int, value: str) -> Slot:
    """The slot of `value` at `start`, without the spaces that were marked up along with it."""
    start += len(value) - len(value.lstrip())
    return Slot(name, start, start + len(value.strip()))


def is_visible(character: str) -> bool:
    return not character.isspace() and unicodedata.category(character) not in ("Cc", "Cf", "Cs")


def text_problem(text: str) -> str | None:
    """Why no model can take this text, with the remedy."""
    if len(text) > MAX_CHARACTERS:
        return f"the utterance has {len(text)} characters. Split it: {MAX_CHARACTERS} is the limit."
    if not any(map(is_visible, text)):
        return "the utterance is empty. Give some text."
    return None


def text_key(text: str) -> str:
    """Equal for texts that differ only in case, width or spacing."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())
