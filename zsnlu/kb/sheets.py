"""What the triples about a table's class say of it, in the numbers of a compiled KB."""

import json
from typing import Any

from zsnlu.errors import ZsnluError
from zsnlu.kb.graph import Note, Predicate
from zsnlu.kb.triples import Triples
from zsnlu.kb.vocabulary import SHEET


def _sheet(kind: int, given: dict[str, Any], numbers: dict[str, int], iris: dict[str, int]) -> dict[str, Any]:
    def known(predicates: list[str]) -> list[int]:
        return [numbers[iri] for iri in dict.fromkeys(predicates) if iri in numbers]

    return {
        "kind": kind,
        "titles": list(map(str, given["titles"])),
        "files": list(map(str, given["files"])),
        "name_header": str(given["name_header"]),
        "code": numbers.get(given["code"]),
        "keys": known(given["keys"]),
        "order": known(given["order"]),
        "units": [(numbers[iri], str(unit)) for iri, unit in given["units"].items() if iri in numbers],
        "totals": [iris[row] for row in given["totals"] if row in iris],
        "notes": [Note(*note) for note in given["notes"]],
    }


def find_sheets(triples: Triples, predicates: list[Predicate], classes: list[int]) -> list[dict[str, Any]]:
    """The fields of each `Sheet`."""
    numbers = {predicate.id: number for number, predicate in enumerate(predicates)}
    described = {kind: text for kind, text in triples.pairs(SHEET).tolist() if kind in classes}
    try:
        return [
            _sheet(kind, json.loads(triples.texts[text]), numbers, triples.iris) for kind, text in described.items()
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ZsnluError(f"a value of <{SHEET}> is damaged. Export the table again, or delete that triple.") from error
