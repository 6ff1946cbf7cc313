"""The intents, the slots that each may have, and the IOB tags that follow from them."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from zsnlu.errors import ZsnluError
from zsnlu.joint.data.examples import Example
from zsnlu.joint.data.yaml_nodes import YamlFile


class Schema:
    def __init__(self, slots_of: Mapping[str, Iterable[str]]) -> None:
        self.slots_of = {intent: sorted(set(slots_of[intent])) for intent in sorted(slots_of)}
        self.intents = list(self.slots_of)
        slots = sorted({slot for slots in self.slots_of.values() for slot in slots})
        self.tags = ["O", *(f"{position}-{slot}" for slot in slots for position in "BI")]

    @classmethod
    def of(cls, examples: Iterable[Example]) -> "Schema":
        slots_of: dict[str, set[str]] = {}
        for example in examples:
            slots_of.setdefault(example.intent, set()).update(s.name for s in example.slots)
        return cls(slots_of)

    @classmethod
    def read(cls, path: Path) -> "Schema":
        """From YAML or JSON of the shape `{intent: [slot, ...]}`."""
        file = YamlFile(path)
        return cls(
            {
                intent: [file.text(s, "a slot's name") for s in file.items(slots, "[slot, ...]")]
                for intent, slots in file.mapping(file.root, "`intent: [slot, ...]`").items()
            }
        )

    def check(self, example: Example) -> None:
        remedy = "Add it there or correct the label."
        if example.intent not in self.slots_of:
            raise ZsnluError(f"{example.origin}: the schema lacks the intent {example.intent}. {remedy}")
        for slot in example.slots:
            if slot.name not in self.slots_of[example.intent]:
                raise ZsnluError(f"{example.origin}: the schema gives {example.intent} no slot {slot.name}. {remedy}")

    def allows(self, intent: str, tag: str) -> bool:
        return tag == "O" or tag[2:] in self.slots_of[intent]
