"""Ground the words, enumerate programs, run the likeliest, and pool their chances by answer."""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import NamedTuple, Protocol

from zsnlu.kb.rows import members
from zsnlu.parser.alignment import Alignment
from zsnlu.parser.calculations import Calculations
from zsnlu.parser.checks import checks
from zsnlu.parser.doubts import doubts
from zsnlu.parser.drafts import Draft, Effort, Grounding, Workspace
from zsnlu.parser.faq import faq_entries
from zsnlu.parser.followups import FollowUps
from zsnlu.parser.groundings.combined import ground
from zsnlu.parser.groundings.unknown import UNKNOWN
from zsnlu.parser.heads import Heads
from zsnlu.parser.outcomes import judged
from zsnlu.parser.preferences import preferred
from zsnlu.parser.ranks import ranked
from zsnlu.parser.selections import conjunctions, hops, lessened, likeliest, starts
from zsnlu.parser.utterance import Utterance
from zsnlu.parser.vetoes import contradicted, ruled_out, takes_a_lookalike
from zsnlu.parser.weights import Part, Weights, for_a_graph, size_of
from zsnlu.parser.word_likeness import WordLikeness
from zsnlu.query.operators import Lacking, Which
from zsnlu.query.operators.absent import is_absent
from zsnlu.query.program import Outcome, Program, Result, outcome_of
from zsnlu.ranker.reading import Reading
from zsnlu.store.local import Store

_DOUBTED, _SELECTIONS, _FEW_ROWS = 2, 13, 50
_RUN_AFAR, _CLOSE = 4, 2.5  # how many programs go to an endpoint, and how far behind the best they may be


_USUAL = Effort()


class Runner(Protocol):
    """For facts that are dear to reach: every program is guessed at, and only the best few are run."""

    def guess(self, program: Program) -> Outcome: ...

    def run(self, program: Program) -> Outcome: ...


class Candidate(NamedTuple):
    draft: Draft
    outcome: Outcome

    @property
    def result(self) -> Result:
        return self.outcome.result

    @property
    def program(self) -> Program:
        assert self.draft.program
        return self.draft.program


@dataclass(frozen=True)
class Parse:
    space: Workspace
    candidates: list[Candidate]  # best first
    declining: list[Part]  # the parts of giving no program at all

    def answer_key(self, candidate: Candidate) -> Hashable:
        """The same for results that say the same: a row or a link to it, a sum or the total that a sheet states."""
        store, result, columns = self.space.store, candidate.result, candidate.program.columns
        if result.number is not None:
            return round(result.number, 6)
        if (
            len(result.terms) == len(columns) == 1
            and (table := candidate.draft.table)
            and candidate.draft.rows & table.totals
        ):
            return round(float(store.amounts(columns[0], candidate.draft.rows).sum()) / columns[0].profile.size, 6)
        if result.rows and result.rows.bit_count() <= _FEW_ROWS:
            return frozenset(map(candidate.outcome.store.thing, members(result.rows)))
        if result.terms:
            return frozenset(result.terms)
        return "absent" if is_absent(candidate.program) else "which" if result.reason.startswith("which") else result

    def chances(self) -> list[float]:
        """For each candidate, the chance of its answer by whatever program."""
        scores = [*(candidate.draft.score for candidate in self.candidates), sum(part.score for part in self.declining)]
        top = max(scores)
        masses = [math.exp(score - top) for score in scores]
        keys, pooled = list(map(self.answer_key, self.candidates)), dict[Hashable, float]()
        for key, mass in zip(keys, masses, strict=False):
            pooled[key] = pooled.get(key, 0.0) + mass
        whole = sum(masses)
        return [pooled[key] / whole for key in keys]


def _selections(
    space: Workspace, groundings: list[Grounding], follow_ups: FollowUps | None
) -> tuple[list[Draft], list[Draft]]:
    """The likeliest, and spare ones that leave words for an operator to take."""
    whole = starts(space, groundings)
    drafts = conjunctions(space, whole, groundings)
    if follow_ups:
        going_on = likeliest(space, follow_ups.selections(_distinct(drafts[:8] + whole)), _SELECTIONS // 2)
        drafts = going_on[:2] + likeliest(space, drafts + going_on[2:], _SELECTIONS)
    known = [draft for draft in drafts if all(grounding.sort != UNKNOWN for grounding in draft.groundings)]
    best = [draft for draft in known if draft.rows][:2] + [draft for draft in known if not draft.rows][:2]
    spare = [*(less for draft in best for less in lessened(space, draft)), *likeliest(space, whole, 2)]
    ranks = likeliest(space, (found for draft in _distinct(known[:6] + spare) for found in ranked(space, draft)), 8)
    last = drafts = likeliest(space, drafts + ranks, _SELECTIONS)
    for width in (6, 3) if space.store.links else ():
        last = likeliest(space, (hop for draft in likeliest(space, last, 6) for hop in hops(space, draft)), width)
        drafts += last
    return _distinct(likeliest(space, drafts, _SELECTIONS) + ranks[:2]), spare


def _distinct(drafts: list[Draft]) -> list[Draft]:
    found: dict[Hashable, Draft] = {}
    for draft in drafts:
        found.setdefault((draft.node, draft.history, draft.step.tokens), draft)
    return list(found.values())


def _programs(heads: Heads, drafts: list[Draft], spare: list[Draft], follow_ups: FollowUps | None) -> Iterator[Draft]:
    for place, draft in enumerate(drafts):
        yield from heads.lookups(draft)
        if follow_ups:
            yield from follow_ups.repeated(draft)
        if place < 5:
            yield from heads.several(draft)
            yield from heads.lacking(draft)
    for draft in _distinct(drafts[:6] + spare):
        yield from checks(heads, draft)
        yield from heads.offered(draft)
        yield from Calculations(heads, draft).all()


def _worth_running(drafts: list[Draft], effort: Effort) -> list[Draft]:
    """The best that may answer, and a few that cannot."""
    kept: list[Draft] = []
    for may_answer, most in ((True, effort.runs), (False, effort.runs // 3)):
        own = [d for d in drafts if (bool(d.rows) and not isinstance(d.program, Lacking | Which)) == may_answer][:most]
        kept += [draft for draft in own if draft.score >= (kept or own)[0].score - effort.margin]
    return kept


def _candidate(
    space: Workspace, draft: Draft, last: Program | None, is_ruled_out: bool, run: Callable[[Program], Outcome]
) -> Candidate:
    assert draft.program
    amiss = is_ruled_out or contradicted(space, draft)
    draft = judged(space, draft, run(draft.program).result)
    draft.program = Lacking(draft.node) if amiss else preferred(space, draft, last)
    return Candidate(draft, run(draft.program))


def _candidates(
    space: Workspace, drafts: list[Draft], last: Program | None, are_ruled_out: bool, runner: Runner | None
) -> list[Candidate]:
    guess = runner.guess if runner else partial(outcome_of, space.store)
    found = [_candidate(space, draft, last, are_ruled_out, guess) for draft in drafts]
    if runner:
        scores = [candidate.draft.score for candidate in found]
        for at in sorted(range(len(found)), key=lambda at: -scores[at])[:_RUN_AFAR]:
            if scores[at] >= max(scores) - _CLOSE:
                found[at] = _candidate(space, drafts[at], last, are_ruled_out, runner.run)
    return found


def _with_doubts(space: Workspace, candidates: list[Candidate]) -> list[Candidate]:
    """Best first."""
    candidates = sorted(candidates, key=lambda candidate: -candidate.draft.score)
    answering = {c.result: c.draft for c in reversed(candidates) if not c.result.reason}
    doubted = sorted(answering.values(), key=lambda draft: -draft.score)[:_DOUBTED]
    rivals = (rival for draft in doubted for rival in doubts(space, draft))
    candidates += [Candidate(rival, outcome_of(space.store, rival.program)) for rival in rivals if rival.program]
    kept = [candidate for candidate in candidates if not takes_a_lookalike(space, candidate.draft)]
    return sorted(kept or candidates, key=lambda candidate: -candidate.draft.score)


class Parser:
    def __init__(self, store: Store, weights: Mapping[str, float]) -> None:
        self.store = store
        self.likeness = WordLikeness(store, Weights(weights if store.graph.sheets else for_a_graph(weights)))

    def parse(
        self,
        reading: Reading,
        now: datetime,
        last: Program | None = None,
        effort: Effort = _USUAL,
        runner: Runner | None = None,
    ) -> Parse:
        """`last` is the program that a follow-up may go on from."""
        utterance = Utterance(reading, now)
        space = Workspace(utterance, Alignment(utterance, self.likeness), effort)
        groundings = ground(space)
        heads = Heads(space, groundings)
        follow_ups = FollowUps(space, heads, last) if last else None
        drafts = [*_programs(heads, *_selections(space, groundings, follow_ups), follow_ups)]
        drafts += faq_entries(space, heads.by_signals("faq"))
        if follow_ups:
            drafts = list(map(follow_ups.mark, sorted(drafts, key=lambda draft: -draft.score)[: 6 * effort.runs]))
        drafts.sort(key=lambda draft: -draft.score)
        running = _worth_running(follow_ups.pointed_at(drafts) if follow_ups else drafts, effort)
        allowed = [draft for draft in running if not ruled_out(space, draft)]
        candidates = _with_doubts(space, _candidates(space, allowed or running, last, not allowed, runner))
        words = size_of(len(space.alignment.tokens))
        declining = [
            space.flags("decline", f"decline {words} words", f"decline {bool(last)} {bool(self.store.index.faq)}"),
            heads.by_signals("decline"),
        ]
        return Parse(space, candidates, declining)
