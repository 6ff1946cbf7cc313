"""Our tables beside those of Sadamitsu, Homma, Higashinaka and Matsuo."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from eval.output import MAPPING, headlines, machine, plot, table, write_report
from eval.paper_runs import TYPE_CONDITIONS

DIRECTIONS = [("insurance", "sightseeing"), ("sightseeing", "insurance")]
# A row's system and relative features (None: the better, as in the paper), then the paper's pred F in each direction.
ROWS: dict[str, tuple[str, bool | None, list[list[float]]]] = {
    "baseline (no link features)": ("baseline", None, [[39.6, 42.0, 43.2], [31.4, 33.9, 34.7]]),
    "proposed, without rel.": ("proposed", False, [[34.5, 42.5, 44.0], [47.8, 47.8, 50.9]]),
    "proposed, with rel.": ("proposed", True, [[42.6, 43.9, 45.2], [46.9, 47.3, 47.8]]),
    "gold sequence, without rel.": ("gold sequence", False, [[45.3, 53.1, 56.2], [60.1, 63.6, 65.4]]),
    "gold sequence, with rel.": ("gold sequence", True, [[57.9, 58.3, 60.1], [61.3, 64.9, 64.4]]),
    "in domain": ("in domain", None, [[55.2, 55.8, 59.3], [56.5, 57.4, 58.0]]),
}
PAPER_SUBJ_OBJ = {
    "baseline (no link features)": [(76.3, 31.3), (67.3, 61.7)],
    "proposed, with rel.": [(72.9, 32.4), (74.2, 63.7)],
}
PAPER_WEIGHTS = {
    "surface: equal": (2.08, -0.249), "domain: label": (3.06, -1.26), "q-match: coarse": (1.57, -0.290),
    "q-match: ene1": (0.569, -0.484), "q-match: ene2": (1.04, -0.727),
}  # fmt: skip
PAPER_TYPE_ACCURACY = {"coarse": 86.9, "ene1": 86.0, "ene2": 78.6}
Results = dict[str, Any]


def _figures(direction: Results, row: str, types: str) -> dict[str, float]:
    system, relative, _ = ROWS[row]
    cells = [cell for cell in direction["table1"] if (cell["system"], cell["types"]) == (system, types)]
    return max((c["figures"] for c in cells if relative in (None, c["relative"])), key=lambda found: found["pred F"])


def _table1(direction: Results, number: int) -> str:
    rows = []
    for row, (_, _, papers) in ROWS.items():
        found = [_figures(direction, row, types) for types in TYPE_CONDITIONS]
        cells = [
            f"{ours['pred precision']:.1f} / {ours['pred recall']:.1f} / **{ours['pred F']:.1f}** ({paper})"
            for ours, paper in zip(found, papers[number], strict=True)
        ]
        asides = [f" ({paper})" for paper in PAPER_SUBJ_OBJ[row][number]] if row in PAPER_SUBJ_OBJ else ["", ""]
        others = [
            f"{found[-1].get(f'{role} F', 0):.1f}{aside}" for role, aside in zip(("subj", "obj"), asides, strict=True)
        ]
        rows.append([row, *cells, *others])
    return table(["system", *(f"pred, {types}" for types in TYPE_CONDITIONS), "subj F", "obj F"], rows)


def _table2(directions: list[Results], names: list[str]) -> str:
    weights = [direction["weights"] for direction in directions]
    used = [name for name, weight in weights[0].items() if weight and not name.endswith("(max)")]
    rows = [
        [
            name,
            *(f"{w[name]:.2f} / {w[f'{name} (max)']:.2f}" for w in weights),
            " / ".join(map(str, PAPER_WEIGHTS.get(name, ()))),
        ]
        for name in used
    ]
    return table(["feature", *names, "paper"], rows)


def _blocks(results: Results) -> Iterator[str]:
    directions, names = results["directions"], [f"{source} → {target}" for source, target in DIRECTIONS]
    named = list(zip(names, directions, strict=True))
    sizes = " and ".join(f"{count} {name}" for name, count in results["questions"].items())
    yield "# The zero-shot paper's experiments"
    yield (
        f"Written by `python -m eval.paper` in {results['minutes']:.0f} minutes on one of {machine()}, from {sizes} "
        "questions, model-written and model-labelled. The paper's figures are in brackets. Its corpora are private, "
        "so the effects can be compared and the absolute figures cannot."
    )
    yield "## Table 1"
    yield f"Precision / recall / **F**. In domain is {results['folds']}-fold cross-validation on the target."
    for number, (name, direction) in enumerate(named):
        yield from (f"### {name}", _table1(direction, number))
    yield from ("![Table 1](paper.png)", "## McNemar's tests")
    yield "On whether a question's predicates are wholly right, with relative features."
    yield table(
        ["direction", "comparison", "both right", "only the first", "only the second", "neither", "p"],
        (
            [name, comparison, *test["table"][0], *test["table"][1], f"{test['p_value']:.2g}"]
            for name, direction in named
            for comparison, test in direction["mcnemar"].items()
        ),
    )
    yield from ("## Table 2", "The predicate ranker's weights, normal / relative, with domain word2vec.")
    yield from (_table2(directions, names), "## Question types", "Accuracy of QTS in two-fold cross-validation.")
    accuracy = results["type_accuracy"]
    yield table(
        ["inventory", "untuned table", "tuned table", "paper"],
        (
            [name, accuracy["untuned"][name], accuracy["tuned"][name], paper]
            for name, paper in PAPER_TYPE_ACCURACY.items()
        ),
    )
    yield "## Domain word2vec"
    yield "Trained on the source's KB and questions for fitting, and on the target's KB alone for the test."
    roles = ("subj", "pred", "obj")
    yield table(
        ["direction", "vectors", *roles],
        ([name, use, *headlines(found, roles)] for name, d in named for use, found in d["word2vec"].items()),
    )
    yield from ("## The default method", "Trained on the one source domain, with the tuned table.")
    yield table(["direction", *MAPPING], ([name, *headlines(d["default"], MAPPING)] for name, d in named))


def write_paper_report(out: Path, results: Results) -> None:
    with plot(out / "paper.png", panels=2) as panels:
        for axes, direction, (source, target) in zip(panels, results["directions"], DIRECTIONS, strict=True):
            for offset, types in enumerate(TYPE_CONDITIONS):
                scores = [_figures(direction, row, types)["pred F"] for row in ROWS]
                axes.barh([number + 0.27 * (offset - 1) for number in range(len(ROWS))], scores, 0.27, label=types)
            axes.set(title=f"{source} → {target}", xlabel="pred F", xlim=(0, 100), ylim=(len(ROWS) - 0.5, -0.5))
            axes.set_yticks(range(len(ROWS)), list(ROWS) if axes is panels[0] else [""] * len(ROWS))
        panels[0].figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    write_report(out, "paper", _blocks(results), results)
