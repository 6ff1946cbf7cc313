"""Tables, significance tests and a plot for the runs of `joint_paper`."""

from collections.abc import Sequence
from itertools import combinations, product, starmap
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
MEASURES = {"slot_f1": "Slot F", "strict_slot_f1": "Slot F, strict IOB", "intent_accuracy": "Intent F"}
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
    interval: tuple[float, float]  # 95 %
    p: float
    q: float
    g: float


def paired_samples(runs: Sequence[Run], size: int, measure: str, methods: Sequence[str]) -> Samples:
    """The scores in per cent of those methods that were run, on the seeds that all of them have finished."""
    scores = {(run["method"], run["seed"]): 100 * run[measure] for run in runs if run["labels"] == size}
    methods = [method for method in methods if any(method == name for name, _ in scores)]
    seeds = sorted({seed for _, seed in scores if all((method, seed) in scores for method in methods)})
    samples = {method: np.array([scores[method, seed] for seed in seeds]) for method in methods}
    return samples if len(methods) > 1 and len(seeds) > 1 else {}


def hedges_g(a: np.ndarray, b: np.ndarray) -> float:
    """For samples of equal size: the difference in pooled standard deviations, corrected for small samples."""
    pooled = np.sqrt((a.var(ddof=1) + b.var(ddof=1)) / 2)
    return float((a.mean() - b.mean()) / pooled * (1 - 3 / (8 * len(a) - 9)))


def compare(samples: Samples) -> list[Comparison]:
    """Paired t-tests of every pair, with Benjamini-Hochberg q-values over those pairs."""
    pairs = list(combinations(samples, 2))
    tests = [ttest_rel(samples[a], samples[b]) for a, b in pairs]
    p_values = [np.nan_to_num(test.pvalue, nan=1.0) for test in tests]
    return [
        Comparison(
            a, b, (samples[a] - samples[b]).mean(), test.confidence_interval(), p, q, hedges_g(samples[a], samples[b])
        )
        for (a, b), test, p, q in zip(
            pairs, tests, p_values, false_discovery_control(p_values, method="bh"), strict=True
        )
    ]


def write_report(runs: Sequence[Run], beside: Path) -> None:
    sizes = sorted({run["labels"] for run in runs})
    groups = [METHODS, *((reading, METHODS[-1]) for reading in READINGS)]
    panels = [
        (size, measure, samples)
        for methods, size, measure in product(groups, sizes, MEASURES)
        if (samples := paired_samples(runs, size, measure, methods))
    ]
    if not panels:
        return
    plot = beside.with_suffix(".png")
    _plot(panels).savefig(plot, dpi=110)
    title = "# The semantic-loss experiment on Snips\n\nWritten by `python -m eval.joint_paper`."
    title += f"\n\n![Each seed's score]({plot.name})"
    write_atomically(beside.with_suffix(".md"), "\n\n".join([title, *starmap(_section, panels)]) + "\n")


def _published(size: int, measure: str) -> dict[str, float]:
    return dict(zip(METHODS, PUBLISHED.get(measure, {}).get(size, ()), strict=False))


def _section(size: int, measure: str, samples: Samples) -> str:
    published = _published(size, measure)
    means = [(method, own.mean(), own.std(ddof=1), published.get(method)) for method, own in samples.items()]
    tests = [
        (
            c.first,
            c.second,
            f"{c.difference:+.2f}",
            "{:+.2f} to {:+.2f}".format(*c.interval),
            f"{c.p:.3f}",
            f"{c.q:.3f}",
            f"{c.g:.2f}",
        )
        for c in compare(samples)
    ]
    return "\n\n".join(
        [
            f"## {MEASURES[measure]}, {size:,} labels, {len(next(iter(samples.values())))} seeds",
            table(("method", "mean", "standard deviation", "paper"), means),
            table(("method", "against", "difference", "95 % interval", "p", "q", "Hedges' g"), tests),
        ]
    )


def _plot(panels: list[tuple[int, str, Samples]]) -> Figure:
    rows = len(panels) // len(MEASURES)
    figure = Figure(figsize=(14, 3.8 * rows), layout="constrained")
    for axes, (size, measure, samples) in zip(figure.subplots(rows, len(MEASURES)).flat, panels, strict=True):
        names, scores = [method.replace(", ", "\n") for method in samples], np.stack(list(samples.values()))
        axes.plot(names, scores, color="0.75", marker=".", linewidth=0.8)[0].set_label("one seed")
        axes.plot(names, scores.mean(1), "o", color="C0", label="mean")
        published = [_published(size, measure).get(method, np.nan) for method in samples]
        axes.plot(names, published, "x", color="C3", label="paper")
        axes.set(title=f"{size:,} labels", ylabel=f"{MEASURES[measure]} (%)")
        axes.margins(x=0.25)
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return figure
