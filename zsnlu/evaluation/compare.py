"""Two runs on the same questions, side by side."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict

from zsnlu.errors import ZsnluError
from zsnlu.evaluation.metrics import Outcome, Record
from zsnlu.evaluation.significance import mcnemar
from zsnlu.tagger.crf import ROLES


def _paired(first: Sequence[Outcome], second: Sequence[Outcome]) -> list[tuple[Outcome, Outcome]]:
    texts = [Counter(outcome.gold.text for outcome in run) for run in (first, second)]
    for name, extra in (("first", texts[0] - texts[1]), ("second", texts[1] - texts[0])):
        if extra:
            raise ZsnluError(
                f"the runs are on different questions: the {name} has {extra.total()} that the other lacks, "
                f"such as {next(iter(extra))[:100]}. Save both with the same --questions file."
            )
    one, other = (sorted(run, key=lambda outcome: outcome.gold.text) for run in (first, second))
    return list(zip(one, other, strict=True))


def _expected(outcome: Outcome) -> object:
    return outcome.gold.entries, outcome.gold.optional, outcome.gold.answers


def compare(first: Sequence[Outcome], second: Sequence[Outcome]) -> Record:
    """McNemar's test for each role and for answers, over the questions where both runs score it."""
    pairs, tests = _paired(first, second), {}
    for name in (*ROLES, "answer"):
        if scored := [(a, b) for a, b in pairs if name in a.verdicts and name in b.verdicts]:
            tests[name] = asdict(mcnemar([a.verdicts[name] for a, _ in scored], [b.verdicts[name] for _, b in scored]))
    changed = sum(_expected(a) != _expected(b) for a, b in pairs)
    return {"questions": len(pairs), "gold_changed": changed, "tests": tests}
