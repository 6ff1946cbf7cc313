"""Where and how the scripts write their tables and plots."""

import json
import os
import platform
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

from zsnlu.storage import write_atomically

RESULTS = Path(__file__).parents[1] / "docs" / "results"
HEADLINES = {
    "subj": "subj F", "pred": "pred F", "hard": "hard F", "obj": "obj F",
    "answer": "answer", "precision": "precision", "declined": "declined",
}  # fmt: skip
MAPPING, ANSWERING = list(HEADLINES)[:4], list(HEADLINES)[4:]


def script_parser(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(description=description, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("--out", type=Path, default=RESULTS, help="the folder to write to")
    return parser


def machine() -> str:
    return f"{os.cpu_count()} {platform.machine()} cores, Python {platform.python_version()}"


def _cell(value: object) -> str:
    return "" if value is None else f"{value:.1f}" if isinstance(value, float) else str(value)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(_cell, line)) + " |" for line in lines)


def headlines(figures: dict[str, float], names: Iterable[str] = HEADLINES) -> list[float | None]:
    return [figures.get(HEADLINES[name]) for name in names]


def write_report(out: Path, name: str, blocks: Iterable[str], data: Any) -> None:
    write_atomically(out / f"{name}.json", json.dumps(data, ensure_ascii=False, indent=1) + "\n")
    write_atomically(out / f"{name}.md", "\n\n".join(blocks) + "\n")
    print((out / f"{name}.md").read_text(encoding="utf-8"))


@contextmanager
def plot(path: Path, panels: int = 1) -> Iterator[Any]:
    """Yield a row of axes, and save them."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(4.6 * panels + 0.6, 3.9), layout="constrained")
    yield figure.subplots(1, panels, squeeze=False)[0]
    figure.savefig(image := BytesIO(), format="png", dpi=110)
    write_atomically(path, image.getvalue())
