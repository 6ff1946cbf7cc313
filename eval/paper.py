"""The zero-shot paper's experiments: Tables 1 and 2, McNemar's tests, question types and domain word2vec.

python -m eval.paper             # --small takes every tenth question and two folds
"""

import time
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from threadpoolctl import threadpool_limits

from eval import paper_runs as runs
from eval.output import script_parser
from eval.paper_report import DIRECTIONS, write_paper_report
from eval.unseen_domains import mapped
from zsnlu.evaluation.metrics import Outcome, figures
from zsnlu.evaluation.significance import mcnemar
from zsnlu.language import Language
from zsnlu.method import Method
from zsnlu.model import COLUMNS
from zsnlu.text.question import Question
from zsnlu.training.cascade import fit_cascade
from zsnlu.training.cases import lay_out
from zsnlu.training.domains import Domain, bundled_source, load_domain
from zsnlu.training.language import build_language
from zsnlu.training.qtypes import fit_sentence_types, read_typed_questions
from zsnlu.vectors.domain import DomainVectors
from zsnlu.vectors.word2vec import read_word2vec, train_word2vec

FULL: runs.Variant = ("q-match + q-pair", True)


def load_domains(language: Language, stride: int) -> dict[str, Domain]:
    domains = (load_domain(bundled_source(source), language) for source, _ in DIRECTIONS)
    return {domain.name: replace(domain, examples=domain.examples[::stride]) for domain in domains}


def type_accuracy(language: Language) -> dict[str, float]:
    """Two-fold cross-validation, as in the paper."""
    inventories, encoder = language.sentence_types.inventories, language.encoder
    corpus, right = read_typed_questions(inventories), dict.fromkeys(inventories.words, 0)
    for half in (0, 1):
        classifier = fit_sentence_types(encoder, inventories, corpus[half::2])
        for text, labels in corpus[1 - half :: 2]:
            words = Question(text).words
            chances = classifier.probabilities(words, encoder.words(words))
            for name, part in inventories.slices.items():
                right[name] += inventories.types[part.start + chances[part].argmax()] == labels[name]
    return {name: 100 * count / len(corpus) for name, count in right.items()}


def domain_vectors(domain: Domain, with_questions: bool) -> DomainVectors:
    texts = domain.index.graph.sentences() + [example.text for example in domain.examples if with_questions]
    with TemporaryDirectory() as folder:
        train_word2vec(texts, path := Path(folder) / "vectors.txt")
        return DomainVectors(domain.index.language.encoder.table, read_word2vec(path))


def test_difference(first: list[Outcome], second: list[Outcome]) -> dict[str, Any]:
    return asdict(mcnemar(*([outcome.verdicts["pred"] for outcome in run] for run in (first, second))))


def direction(source: Domain, target: Domain, folds: int) -> dict[str, Any]:
    plain = DomainVectors(source.index.language.encoder.table)
    training, test = ([lay_out(example, domain.index) for example in domain.examples] for domain in (source, target))
    fitted, gold = (
        runs.fit_variants(runs.with_gold_spans(training, plain), runs.VARIANTS),
        runs.with_gold_spans(test, plain),
    )
    outcomes = {
        "baseline": runs.run(runs.with_tagged_spans(training, test, False, plain), fitted),
        "proposed": runs.run(runs.with_tagged_spans(training, test, True, plain), fitted),
        "gold sequence": runs.run(gold, fitted),
        "in domain": runs.cross_validate(gold, folds, plain),
    }
    # The target's vectors come from its KB alone, which a user has at run time; no question of it is seen.
    with_vectors = runs.fit_variants(runs.with_gold_spans(training, domain_vectors(source, True)), {FULL: runs.PAPER})
    tagged = runs.with_tagged_spans(training, test, True, domain_vectors(target, False))
    proposed = outcomes["proposed"]
    return {
        "table1": [
            {"system": system, "types": types, "relative": relative, "figures": figures(found)}
            for system, variants in outcomes.items()
            for (types, relative), found in variants.items()
        ],
        "mcnemar": {
            "q-match + q-pair against none": test_difference(proposed[FULL], proposed["none", True]),
            "proposed against baseline": test_difference(proposed[FULL], outcomes["baseline"][FULL]),
        },
        "weights": dict(zip(COLUMNS["pred"], with_vectors[FULL][1].scorers["pred"].weights.tolist(), strict=True)),
        "word2vec": {"without": figures(proposed[FULL]), "with": figures(runs.run(tagged, with_vectors)[FULL])},
    }


def default_method(source: Domain, target: Domain) -> dict[str, float]:
    return figures(mapped(fit_cascade([source], Method()).model, target))


def main(argv: list[str] | None = None) -> None:
    parser = script_parser(__doc__)
    parser.add_argument("--small", action="store_true")
    args, started = parser.parse_args(argv), time.monotonic()
    stride, folds = (10, 2) if args.small else (1, 10)
    with threadpool_limits(1):
        untuned, tuned = build_language(tuned=False), build_language()
        domains, tuned_domains = load_domains(untuned, stride), load_domains(tuned, stride)
        results = {
            "directions": [
                direction(domains[source], domains[target], folds)
                | {"default": default_method(tuned_domains[source], tuned_domains[target])}
                for source, target in DIRECTIONS
            ],
            "questions": {name: len(domain.examples) for name, domain in domains.items()},
            "folds": folds,
            "type_accuracy": {"untuned": type_accuracy(untuned), "tuned": type_accuracy(tuned)},
        }
    write_paper_report(args.out, results | {"minutes": (time.monotonic() - started) / 60})


if __name__ == "__main__":
    main()
