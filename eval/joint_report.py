"""Tables, significance tests and a plot for the runs of `joint_paper`."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from scipy.stats import false_discovery_control, ttest_rel

from eval.joint_runs import Run
from eval.output import table
from zsnlu.storage import write_atomically

METHODS = ("semi-supervised, Intent-slot-rel", "semi-supervised, One-hot", "supervised, Intent-slot-rel", "supervised")
# The proposed method with other readings of its loss.
READINGS = ("semi-supervised, softmax reading", "semi-supervised, exactly-one reading")
MEASURES = {"slot_f1": "Slot F", "intent_accuracy": "Intent F"}
# Tables 3 and 4 of the paper, in the order of METHODS.
PUBLISHED = {
    "slot_f1": {1000: (76.9, 75.9, 75.6, 75.5), 5000: (85.2, 84.8, 84.7, 84.7), 10000: (88.0, 87.9, 88.1, 87.7)},
    "intent_accuracy": {
        1000: (96.6, 96.6, 96.5, 96.8),
        5000: (98.0, 98.0, 98.0, 97.9),
        10000: (98.3, 98.3, 98.3, 98.1),
    },
}

Samples = dict[str, np.ndarray]


class Comparison(NamedTuple):
    first: str
    second: str
    difference: float
    p: float
    q: float
    g: float


def paired_samples(runs: Sequence[Run], size: int, measure: str) -> Samples:
    """Each method's scores in per cent, on the seeds that all four have finished."""
    scores = {(run["method"], run["seed"]): 100 * run[measure] for run in runs if run["labels"] == size}
    seeds = sorted({seed for _, seed in scores if all((method, seed) in scores for method in METHODS)})
    return {method: np.array([scores[method, seed] for seed in seeds]) for method in METHODS}


def hedges_g(a: np.ndarray, b: np.ndarray) -> float:
    """For samples of equal size: the difference in pooled standard deviations, corrected for small samples."""
    pooled = np.sqrt((a.var(ddof=1) + b.var(ddof=1)) / 2)
    return float((a.mean() - b.mean()) / pooled * (1 - 3 / (8 * len(a) - 9)))


def compare(samples: Samples) -> list[Comparison]:
    """Paired t-tests of every pair, with Benjamini-Hochberg q-values over those pairs."""
    pairs = list(combinations(samples, 2))
    p_values = [np.nan_to_num(ttest_rel(samples[a], samples[b]).pvalue, nan=1.0) for a, b in pairs]
    return [
        Comparison(a, b, (samples[a] - samples[b]).mean(), p, q, hedges_g(samples[a], samples[b]))
        for (a, b), p, q in zip(pairs, p_values, false_discovery_control(p_values, method="bh"), strict=True)
    ]


def write_report(runs: Sequence[Run], beside: Path) -> None:
    sizes = sorted({run["labels"] for run in runs})
    panels = {(size, measure): paired_samples(runs, size, measure) for size in sizes for measure in MEASURES}
    panels = {key: samples for key, samples in panels.items() if len(samples[METHODS[0]]) > 1}
    if not panels:
        return
    plot = beside.with_suffix(".png")
    _plot(panels).savefig(plot, dpi=110)
    sections = [_section(*key, samples) for key, samples in panels.items()]
    title = f"# The semantic-loss experiment on Snips\n\n![Each seed's score]({plot.name})"
    write_atomically(beside.with_suffix(".md"), "\n\n".join([title, *sections]) + "\n")


def _section(size: int, measure: str, samples: Samples) -> str:
    published = PUBLISHED[measure].get(size, ["-"] * len(METHODS))
    means = [
        (method, f"{scores.mean():.1f}", f"{scores.std(ddof=1):.1f}", figure)
        for (method, scores), figure in zip(samples.items(), published, strict=True)
    ]
    tests = [
        (c.first, c.second, f"{c.difference:+.2f}", f"{c.p:.3f}", f"{c.q:.3f}", f"{c.g:.2f}") for c in compare(samples)
    ]
    return "\n\n".join(
        [
            f"## {MEASURES[measure]}, {size:,} labels, {len(samples[METHODS[0]])} seeds",
            table(("method", "mean", "standard deviation", "paper"), means),
            table(("method", "against", "difference", "p", "q", "Hedges' g"), tests),
        ]
    )


def _plot(panels: dict[tuple[int, str], Samples]) -> Figure:
    rows = len(panels) // len(MEASURES)
    figure = Figure(figsize=(11, 3.8 * rows), layout="constrained")
    names = [method.replace(", ", "\n") for method in METHODS]
    for axes, ((size, measure), samples) in zip(figure.subplots(rows, len(MEASURES)).flat, panels.items(), strict=True):
        scores = np.stack(list(samples.values()))
        axes.plot(names, scores, color="0.75", marker=".", linewidth=0.8)[0].set_label("one seed")
        axes.plot(names, scores.mean(1), "o", color="C0", label="mean")
        if size in PUBLISHED[measure]:
            axes.plot(names, PUBLISHED[measure][size], "x", color="C3", label="paper")
        axes.set(title=f"{size:,} labels", ylabel=f"{MEASURES[measure]} (%)")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return figure
