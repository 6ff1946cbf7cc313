"""Answer one turn when that is safe, ask back when a reading is only likely, and say what the next may refer to."""

from collections.abc import Callable
from collections.abc import Mapping as Table
from dataclasses import replace
from datetime import datetime

from zsnlu.answer.declining import Declined, not_understood, understood
from zsnlu.answer.entries import answers_of, evidence_of, total_of
from zsnlu.answer.wording import answer_message, reading_of, voice_for
from zsnlu.kb.rows import RowSet, members
from zsnlu.kb.schema.columns import Kind
from zsnlu.kb.vocabulary import BASE
from zsnlu.parser.drafts import OutOfSteps
from zsnlu.parser.parse import Candidate, Parse, Parser, Runner
from zsnlu.query import stored
from zsnlu.query.operators import Named, Things, Which
from zsnlu.query.operators.absent import is_absent
from zsnlu.query.program import Outcome, Program, outcome_of
from zsnlu.query.sparql import TooLong, Writer
from zsnlu.query.voice import Voice, say
from zsnlu.ranker.reading import Reading
from zsnlu.results import Answer, Context, Mapping, ProgramExplanation, Status
from zsnlu.store.local import Store
from zsnlu.text.normal import fold
from zsnlu.text.operators import phrase

DEFAULT_THRESHOLD = 0.8
_LIKELY = 0.35  # from here to the threshold, it asks whether the reading was meant
_MOST_REMEMBERED, _EXPLAINED = 50, 2
_NAMING = Kind.NAME, Kind.CODE


def _explanations(parse: Parse, chances: list[float]) -> tuple[ProgramExplanation, ...]:
    found = []
    for candidate, chance in list(zip(parse.candidates, chances, strict=True))[:_EXPLAINED]:
        terms: dict[str, float] = {}
        for part in parse.space.parts_of(candidate.draft):
            for name, value in part.features().items():
                terms[name] = terms.get(name, 0.0) + value * parse.space.weights.by_name.get(name, 0.0)
        ordered = tuple(
            (name, round(term, 4)) for name, term in sorted(terms.items(), key=lambda item: -abs(item[1])) if term
        )
        found.append(
            ProgramExplanation(
                stored.shown(candidate.program), round(candidate.draft.score, 4), round(chance, 4), ordered
            )
        )
    return tuple(found)


def _ids(store: Store, rows: RowSet) -> tuple[str, ...]:
    few = members(rows) if rows.bit_count() <= _MOST_REMEMBERED else ()
    return tuple(store.graph.text(store.thing(row)) for row in few)


class Responder:
    def __init__(self, store: Store, weights: Table[str, float], runners: Callable[[], Runner] | None = None) -> None:
        """`runners` makes one for each turn, if the facts are at an endpoint and `store` is its catalogue."""
        self.store, self.parser, self._runners = store, Parser(store, weights), runners

    def _context(
        self,
        text: str,
        program: Program,
        ran: Outcome | None = None,
        choices: tuple[str, ...] = (),
        pending: bool = False,
    ) -> Context:
        store, live = (ran.store, ran.program) if ran else (self.store, program)
        found = _ids(store, store.run(mentioned).rows) if (mentioned := live.mentioned()) != live.rows else ()
        subjects = () if choices else _ids(store, live.subject(store))
        return Context(text * pending, subjects, found, choices, stored.dump(self.store, program))

    def _last(self, context: Context) -> Program | None:
        """A context may also be written by hand, with subjects alone."""
        program = stored.load(self.store, context.program) if context.program else None
        subjects = Named(context.subjects)
        return program or (Things(subjects) if self.store.run(subjects).rows else None)

    def _sparql(self, outcome: Outcome) -> str | None:
        if outcome.sparql is not None:
            return outcome.sparql or None
        writer = Writer(outcome.store, "" if self._runners else BASE)
        try:
            return writer.written(outcome.program.sparql(writer))
        except TooLong:
            return None

    def _answered(self, mapping: Mapping, program: Program, ran: Outcome, message: str, confidence: float) -> Answer:
        store, result = ran.store, ran.result
        return Answer(
            **vars(mapping),
            status="answered",
            answers=tuple(answers_of(store, result)),
            total=total_of(result),
            message=message,
            evidence=tuple(evidence_of(store, ran.program)),
            sparql=self._sparql(ran),
            context=self._context(mapping.text, program, ran),
            confidence=round(confidence, 4),
        )

    @staticmethod
    def _declined(mapping: Mapping, declined: Declined, context: Context, confidence: float = 0.0) -> Answer:
        status: Status = "ambiguous" if declined.reason.startswith(("which", "confirm")) else "unknown"
        return Answer(
            **vars(mapping), **declined._asdict(), status=status, context=context, confidence=round(confidence, 4)
        )

    def _is_a_word_of(self, asked: Which, normal: str) -> bool:
        """7番 may be a part of a name, and no place in the list."""
        hits, columns = self.store.words.hits(fold(normal)), self.store.schema.columns
        return any(hit.rows & asked.subject(self.store) for hit in hits if columns[hit.column].kind in _NAMING)

    def _reply(
        self, mapping: Mapping, normal: str, context: Context, last: Program, runner: Runner | None
    ) -> Answer | None:
        """はい or いいえ to a confirmation, or a number or an id to a choice."""
        if context.question and phrase("no").fullmatch(normal):
            return self._declined(mapping, Declined("unsure", say("rejected")), Context())
        program = last if context.question and phrase("yes").fullmatch(normal) else None
        if isinstance(last, Which):
            number = int(fold(match[1])) if (match := phrase("choice").fullmatch(normal)) else 0
            if number > len(context.choices) and not self._is_a_word_of(last, normal):
                return self._declined(mapping, Declined("unsure", say("no_such_choice")), context)
            chosen = context.choices[number - 1] if 0 < number <= len(context.choices) else mapping.text.strip()
            program = replace(last.pending, rows=Named((chosen,))) if chosen in context.choices else None
        if program is None or (ran := runner.run(program) if runner else outcome_of(self.store, program)).result.reason:
            return None
        return self._answered(mapping, program, ran, ran.program.say(Voice(ran.store), ran.result), 1.0)

    def _after_a_miss(self, best: Candidate, declined: Declined, context: Context, last: Program | None) -> Context:
        """Small talk changes nothing. After an unknown name, the old subject is no longer the topic.

        A thing that was found is kept. Other conditions are not, as the asker never heard how they were read.
        """
        if declined.reason == "chat":
            return context
        said = [grounding.sort for grounding in best.draft.groundings if grounding.sort != "context"]
        if declined.reason in ("no_predicate", "unsure") and best.draft.rows:
            if said and (best.draft.rows.bit_count() == 1 or all(sort.startswith("name") for sort in said)):
                return self._context("", Things(best.program.rows))
            if last and not said:
                return replace(context, question="")
        return self._context("", replace(last, rows=Named(()))) if last and not isinstance(last, Which) else Context()

    def _decide(
        self, mapping: Mapping, parse: Parse, best: Candidate, chance: float, threshold: float
    ) -> Answer | None:
        voice, text = voice_for(parse, best), mapping.text
        if best.result.reason:
            if chance < (_LIKELY if isinstance(best.program, Which) else 0.5) or is_absent(best.program):
                return None
            declined = understood(best, voice)
            return self._declined(
                mapping,
                declined,
                self._context(text, best.program, best.outcome, tuple(c.id for c in declined.choices)),
            )
        if chance >= threshold and not parse.space.alignment.first_read:  # what was not read may hold a condition
            return self._answered(mapping, best.program, best.outcome, answer_message(parse, best, voice), chance)
        if chance < min(_LIKELY, threshold):
            return None
        declined = Declined("confirm", say("confirm", reading=reading_of(best.outcome.program, voice)))
        return self._declined(mapping, declined, self._context(text, best.program, best.outcome, pending=True), chance)

    def respond(
        self, reading: Reading, mapping: Mapping, context: Context, now: datetime, threshold: float, explain: bool
    ) -> Answer:
        last, runner = self._last(context), self._runners() if self._runners else None
        if last and (reply := self._reply(mapping, reading.sentence.question.normal, context, last, runner)):
            return reply
        if not reading.sentence.question.words:
            return self._declined(mapping, Declined("unsure", say("unsure")), context)
        try:
            parse = self.parser.parse(reading, now, last, runner=runner)
        except OutOfSteps:
            return self._declined(mapping, Declined("unsure", say("too_involved")), Context())
        chances = parse.chances()
        chance = max(chances)
        best = parse.candidates[chances.index(chance)]
        best = best._replace(outcome=runner.run(best.program)) if runner else best
        if (answer := self._decide(mapping, parse, best, chance, threshold)) is None:
            declined = not_understood(parse, best, chance, Voice(self.store))
            withheld = 0.0 if best.result.reason else chance
            answer = self._declined(mapping, declined, self._after_a_miss(best, declined, context, last), withheld)
        return replace(answer, programs=_explanations(parse, chances)) if explain else answer
