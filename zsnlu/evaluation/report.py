"""The HTML report: one file that needs no script and no network."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from zsnlu.evaluation.metrics import Outcome, Record
from zsnlu.evaluation.misses import Labels, Miss, confusions, misses
from zsnlu.kb.graph import Graph

REPORT_OPENING = "<!DOCTYPE html><!-- zsnlu eval report -->"
_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def _pieces(outcome: Outcome) -> list[tuple[str, Record | None]]:
    """The question, cut at the edges of its spans."""
    text, position = outcome.gold.text, 0
    pieces: list[tuple[str, Record | None]] = []
    for span in outcome.result.get("spans", []):
        start = max(position, span["start"])  # two spans may share a character that normalising expanded
        pieces += [(text[position:start], None), (text[start : span["end"]], span)]
        position = max(position, span["end"])
    return [*pieces, (text[position:], None)]


def _by_harm(found: list[Miss]) -> dict[str, list[Miss]]:
    wrong, unanswered, mapped = list[Miss](), list[Miss](), list[Miss]()
    for miss in found:
        outcome = miss.outcome
        (mapped if outcome.verdicts.get("answer", True) else wrong if outcome.answered else unanswered).append(miss)
    return {"Wrong answers": wrong, "Not answered": unanswered, "Only the mapping is wrong": mapped}


def render_report(outcomes: Sequence[Outcome], summary: Record, setting: Record, graph: Graph) -> bytes:
    labels = Labels(graph)
    page = _TEMPLATES.get_template("report.html").render(
        summary,
        setting=setting,
        confusions=confusions(outcomes, labels),
        misses=_by_harm(misses(outcomes, labels)),
        pieces=_pieces,
    )
    return f"{REPORT_OPENING}\n{page}\n".encode(errors="backslashreplace")
