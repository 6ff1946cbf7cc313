"""The bundled model on the fresh batch: tables and questions that no model was trained or tuned on.

python -m eval.fresh_tables [--curve]    # the learning curve takes a quarter of an hour more
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from eval.output import ANSWERING, headlines, script_parser, table, write_report
from zsnlu.answer.dialogue import DEFAULT_THRESHOLD
from zsnlu.api import NLU
from zsnlu.evaluation.metrics import Outcome, figures, interval
from zsnlu.evaluation.run import ask
from zsnlu.model import Model
from zsnlu.paths import DEFAULT_MODEL
from zsnlu.training.courses import course_of, make_courses
from zsnlu.training.domains import ALL, Domain, find_sources, folder_source
from zsnlu.training.fit import load_domains
from zsnlu.training.lessons import parses
from zsnlu.training.parser import fitted, search
from zsnlu.vectors.domain import DomainVectors

FRESH = Path(__file__).parent / "fresh"
THRESHOLDS, PARTS = (0, 0.5, 0.7, 0.8, 0.9, 0.95), (8, 4, 2, 1)


def score(model: Model, domains: Sequence[Domain], threshold: float = DEFAULT_THRESHOLD) -> list[Outcome]:
    pairs = ((NLU(model, domain.index, threshold=threshold), domain) for domain in domains)
    return [ask(nlu, gold) for nlu, domain in pairs for gold in domain.questions]


def reachable(model: Model, domains: Sequence[Domain]) -> list[bool]:
    """For each question, whether training's search finds a program with the right answer."""
    vectors = DomainVectors(model.language.encoder.table)
    courses = (course_of(domain.name, domain.index, domain.questions, model, vectors) for domain in domains)
    return [True in verdicts for course in courses for *_, verdicts in parses(course, model.parser)]


def by_kind(outcomes: Sequence[Outcome], reached: Sequence[bool]) -> list[list[object]]:
    rows: list[list[object]] = []
    for kind in (None, *sorted({outcome.gold.kind for outcome in outcomes})):
        own = [pair for pair in zip(outcomes, reached, strict=True) if kind in (None, pair[0].gold.kind)]
        found = [100.0 * reach for outcome, reach in own if outcome.gold.answers]
        oracle = float(np.mean(found)) if found else None
        rows.append([kind or "all", len(own), oracle, *headlines(figures([o for o, _ in own]), ANSWERING)])
    return rows


def learning_curve(model: Model, fresh: Sequence[Domain]) -> list[list[object]]:
    sources, vectors = find_sources(ALL), DomainVectors(model.language.encoder.table)
    taught = list(zip(sources, load_domains(sources, model.language), strict=True))
    found = search(make_courses(taught, {source.name: model for source in sources}, vectors, 0, None), model.parser)
    rows: list[list[object]] = []
    for every in PARTS:
        names = {source.name for source in sources[::every]}
        part = [each for each in found if each.course in names]
        smaller = replace(model, parser=fitted(part))
        rows.append([len(names), figures(score(smaller, fresh, threshold=0))["answer"]])
    return rows


def write_curve(out: Path, model: Model, fresh: Sequence[Domain]) -> None:
    rows = learning_curve(model, fresh)
    method = (
        "Written by `python -m eval.fresh_tables --curve`. Right answers on the fresh batch at threshold 0, with the "
        "parser's weights fitted from nothing on a part of the training KBs. The tagger, the rankers and the search "
        "for training programs are the bundled model's throughout."
    )
    write_report(out, "parser_curve", ["# The parser's learning curve", method, table(["KBs", "answer"], rows)], rows)


def main() -> None:
    parser = script_parser(__doc__)
    parser.add_argument("--curve", action="store_true", help="write the learning curve too")
    args, model = parser.parse_args(), Model.load(DEFAULT_MODEL)
    fresh = load_domains([folder_source(folder) for folder in sorted(FRESH.iterdir())], model.language)
    outcomes = score(model, fresh)
    kinds = by_kind(outcomes, reachable(model, fresh))
    curve = [[str(t), *headlines(figures(score(model, fresh, threshold=t)), ANSWERING)] for t in THRESHOLDS]
    intervals = ", ".join("{} {:.0f} to {:.0f}".format(name, *interval(outcomes, name)) for name in ANSWERING)
    blocks = [
        "# Fresh tables",
        f"Written by `python -m eval.fresh_tables`: the bundled model on the {len(fresh)} tables of `eval/fresh`, at "
        "the default threshold. The oracle is the share of answerable questions for which a wide search finds a right "
        "program, with earlier turns read rightly where they can be.",
        table(["kind", "questions", "oracle", *ANSWERING], kinds),
        f"95 % intervals for all: {intervals}.",
        table(["threshold", *ANSWERING], curve),
    ]
    write_report(args.out, "fresh_tables", blocks, {"kinds": kinds, "thresholds": curve})
    if args.curve:
        with threadpool_limits(1):
            write_curve(args.out, model, fresh)


if __name__ == "__main__":
    main()
