"""Results as text for people."""

from collections.abc import Sequence
from unicodedata import category, east_asian_width

from zsnlu.console import printable
from zsnlu.results import Answer, Explanation, Mapping, ProgramExplanation, Span

_MARKS = {"subj": "^", "pred": "~", "obj": "="}
_SHOWN_FEATURES = 12
_SHOWN_TRIPLES = 10


def width(text: str) -> int:
    """In terminal cells."""
    return sum(0 if category(c) in ("Mn", "Cf") else 2 if east_asian_width(c) in "WF" else 1 for c in text)


def _one_line(text: str) -> str:
    return printable(text.replace("\n", " ").replace("\r", " ").replace("\t", " "))


def cell(text: str, longest: int = 60) -> str:
    return _one_line(text if len(text) <= longest else text[:longest] + "…")


def table(rows: Sequence[Sequence[str]], indent: str = "  ") -> list[str]:
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    padded = ([text + " " * (size - width(text)) for text, size in zip(row, widths, strict=True)] for row in rows)
    return [(indent + "  ".join(row)).rstrip() for row in padded]


def _underline(mapping: Mapping) -> str:
    line = ""
    for span in mapping.spans:
        line = line.ljust(width(_one_line(mapping.text[: span.start]))) + _MARKS[span.role] * width(
            _one_line(span.text)
        )
    return line


def _comparison(heading: list[str], candidates: Sequence[Explanation | ProgramExplanation]) -> list[str]:
    """The features that most set the best candidate apart from the runner-up come first."""
    terms = [dict(candidate.contributions) for candidate in candidates]
    best, other = terms[0], terms[1] if terms[1:] else {}
    names = sorted(best | other, key=lambda name: -abs(best.get(name, 0) - other.get(name, 0)))
    rows = [[cell(name), *(f"{found.get(name, 0):+.2f}" for found in terms)] for name in names[:_SHOWN_FEATURES]]
    if rest := names[_SHOWN_FEATURES:]:
        rows += [[f"{len(rest)} more (see --json)", *(f"{sum(t.get(name, 0) for name in rest):+.2f}" for t in terms)]]
    return ["", *table([heading, *rows, ["score", *(f"{candidate.score:+.2f}" for candidate in candidates)]])]


def _explanation(span: Span) -> list[str]:
    if not span.explanation:
        return []
    labels = [cell(candidate.entry.label) for candidate in span.explanation]
    return _comparison([f"why, for {cell(span.text)}", *labels], span.explanation)


def _programs(programs: Sequence[ProgramExplanation]) -> list[str]:
    names = [f"program {number}" for number in range(1, len(programs) + 1)]
    rows = [[name, f"{p.confidence:.2f}", cell(p.program, 400)] for name, p in zip(names, programs, strict=True)]
    return ["", *table(rows), *_comparison(["why", *names], programs)]


def render_mapping(mapping: Mapping) -> str:
    rows = [
        [
            span.role,
            cell(span.text),
            f"-> {cell(span.entry.label) if span.entry else '(no entry in this KB)'}",
            f"{span.confidence:.2f}",
            ", ".join(f"{cell(other.label)} {other.confidence:.2f}" for other in span.alternatives),
        ]
        for span in mapping.spans
    ]
    lines = [_underline(mapping), *table(rows)] if rows else ["  (no words stand for an entry)"]
    return "\n".join(
        [_one_line(mapping.text), *lines, *(line for span in mapping.spans for line in _explanation(span))]
    )


def render_answer(answer: Answer) -> str:
    lines = [answer.message]
    if answer.status == "answered":
        rows = [[cell(entry.label) for entry in vars(triple).values()] for triple in answer.evidence]
        lines += [f"  answered, confidence {answer.confidence:.2f}; evidence:", *table(rows[:_SHOWN_TRIPLES], "    ")]
        lines += [f"    and {len(rows) - _SHOWN_TRIPLES} more (see --json)"] if rows[_SHOWN_TRIPLES:] else []
    else:
        choices = [[f"{n}.", cell(c.label), cell(c.detail or c.key or "")] for n, c in enumerate(answer.choices, 1)]
        lines += [f"  {answer.status}: {answer.reason}", *table(choices, "    ")]
    if answer.programs:
        lines += ["", render_mapping(answer), *_programs(answer.programs)]
        lines += ["", answer.sparql] if answer.sparql else []
    return "\n".join(lines)
