"""`zsnlu eval`: score a model on gold questions, or compare two saved runs."""

from argparse import Namespace
from functools import partial
from pathlib import Path
from typing import Any

from zsnlu.api import load
from zsnlu.cli.options import Commands, add_command, add_kb, add_nlu_options, threshold_of
from zsnlu.cli.views import cell, table
from zsnlu.console import show, show_json, warn
from zsnlu.errors import UsageError
from zsnlu.sources import find_kb
from zsnlu.storage import write_atomically
from zsnlu.version import __version__

_SCORING_OPTIONS = (
    "kb",
    "questions",
    "settings",
    "name_column",
    "model",
    "domain_vectors",
    "threshold",
    "save",
    "report",
)
_ANSWER_FIGURES = {
    "answer": "answerable questions with exactly the right answer",
    "precision": "answers given that are right",
    "declined": "unanswerable questions that got no answer",
}


def register(commands: Commands) -> None:
    parser = add_command(commands, "eval", "score a model on your questions, or compare two runs", _run)
    add_kb(parser)
    add_nlu_options(parser)
    parser.add_argument("--questions", type=Path, metavar="FILE", help="gold: an annotated corpus, or .jsonl")
    parser.add_argument("--save", type=Path, metavar="RUN.jsonl", help="keep the predictions, for --compare")
    parser.add_argument("--report", type=Path, metavar="FILE.html", help="write scores, confusions and each miss")
    parser.add_argument("--compare", type=Path, nargs=2, metavar=("A", "B"), help="test two saved runs with McNemar")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def _run(args: Namespace) -> int:
    if args.compare:
        if given := [name for name in _SCORING_OPTIONS if getattr(args, name) is not None]:
            raise UsageError(f"--compare only reads saved runs. Leave out --{given[0].replace('_', '-')}.")
        _compare(args)
    elif args.kb and args.questions:
        _score(args)
    else:
        raise UsageError("nothing to score. Give --kb FILE and --questions FILE, or --compare A B.")
    return 0


def _check_outputs(args: Namespace, kbs: list[Path]) -> None:
    from zsnlu.evaluation.outputs import check_output
    from zsnlu.evaluation.report import REPORT_OPENING
    from zsnlu.evaluation.run import RUN_OPENING

    taken = [Path(path) for path in (*kbs, args.questions, args.settings, args.model, args.domain_vectors) if path]
    for path, kind, opening in ((args.save, "saved run", RUN_OPENING), (args.report, "report", REPORT_OPENING)):
        if path:
            check_output(path, kind, opening, taken)
            taken.append(path)


def _score(args: Namespace) -> None:
    from tqdm import tqdm

    from zsnlu.evaluation.gold import read_gold, unknown_predicates
    from zsnlu.evaluation.report import render_report
    from zsnlu.evaluation.run import ask, dump_run, without_threshold
    from zsnlu.evaluation.summary import summarise

    kbs = [find_kb(given) for given in args.kb]
    _check_outputs(args, kbs)
    threshold = threshold_of(args)
    load_kb = partial(
        load, kbs, settings=args.settings, name_column=args.name_column, domain_vectors=args.domain_vectors
    )
    nlu = load_kb(model=args.model, threshold=threshold)
    questions = read_gold(args.questions, nlu.index.graph)
    if unknown := unknown_predicates(questions, nlu.index.graph):
        warn(f"the KB lacks {len(unknown)} of the gold's predicates, such as {cell(unknown[0])}. Check the spelling.")
    progress = tqdm(questions, unit="question", leave=False, disable=None)
    outcomes = [ask(nlu, gold, explain=bool(args.report)) for gold in progress]
    for outcome in outcomes:
        if "error" in outcome.result:
            warn(f'"{cell(outcome.gold.text, 20)}" was refused: {outcome.result["error"]}')
    summary = summarise(outcomes, without_threshold(outcomes, load_kb(model=nlu.model, threshold=0)))
    setting = {
        "kb": [path.name for path in kbs],
        "questions": args.questions.name,
        "model": args.model,
        "threshold": threshold,
        "version": __version__,
    }
    if args.save:
        write_atomically(args.save, dump_run(outcomes, setting))
    if args.report:
        write_atomically(args.report, render_report(outcomes, summary, setting, nlu.index.graph))
    show_json(summary) if args.json else show(_render_summary(summary))


def _compare(args: Namespace) -> None:
    from zsnlu.evaluation.compare import compare
    from zsnlu.evaluation.run import read_run

    comparison = compare(*map(read_run, args.compare))
    if changed := comparison["gold_changed"]:
        warn(f"the gold differs on {changed} of the questions, and each run is judged by its own.")
    show_json(comparison) if args.json else show(_render_comparison(comparison, *args.compare))


def _render_summary(summary: dict[str, Any]) -> str:
    scores = {name: "{value:5.1f} ({low:.1f}-{high:.1f})".format(**score) for name, score in summary["scores"].items()}
    measures, fates = ("precision", "recall", "F"), ("questions", "right", "wrong", "unanswered")
    roles = [
        [role, *(scores.get(f"{role} {measure}", "    -") for measure in measures)]
        for role in ("subj", "pred", "hard", "obj")
        if f"{role} F" in scores
    ]
    answers = [[name, scores[name], meaning] for name, meaning in _ANSWER_FIGURES.items() if name in scores]
    kinds = [
        [cell(kind), *(f"{counts[fate]:{len(fate)}}" for fate in fates)] for kind, counts in summary["kinds"].items()
    ]
    tables = [roles and [["role", *measures], *roles], answers, kinds and [["kind", *fates], *kinds]]
    title = f"Questions: {summary['questions']}. In percent, with 95 % bootstrap intervals."
    return "\n\n".join([title, *("\n".join(table(rows)) for rows in tables if rows)])


def _render_test(name: str, test: dict[str, Any]) -> str:
    (both, only_a), (only_b, neither) = test["table"]
    verdict = "no clear difference" if test["p_value"] >= 0.05 else f"{'A' if only_a > only_b else 'B'} is better"
    title = f"{name}: {verdict} (McNemar, {'exact' if test['exact'] else 'chi-square'}, p = {test['p_value']:.3g})"
    rows = [
        ["", "B right", "B wrong"],
        ["A right", f"{both:7}", f"{only_a:7}"],
        ["A wrong", f"{only_b:7}", f"{neither:7}"],
    ]
    return "\n".join([title, *table(rows)])


def _render_comparison(comparison: dict[str, Any], first: Path, second: Path) -> str:
    title = f"A: {first}\nB: {second}\nQuestions: {comparison['questions']}"
    return "\n\n".join([title, *(_render_test(name, test) for name, test in comparison["tests"].items())])
