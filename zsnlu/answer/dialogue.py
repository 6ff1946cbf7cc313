"""Answer one turn, and say what the next may refer to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from zsnlu.answer.followups import FollowUps, Turn
from zsnlu.answer.message import answer_message, decline_message
from zsnlu.answer.query import Declined, Values
from zsnlu.answer.solve import Solution, Solver
from zsnlu.answer.sparql import to_sparql
from zsnlu.answer.values import Meanings
from zsnlu.mapping import entry_of
from zsnlu.pipeline import Reading
from zsnlu.results import Answer, Context, Entry, Mapping, Status, Triple

_MOST_REMEMBERED = 50
_EXAMPLES, _FACTS_FOR_EXAMPLES = 3, 50


def answer_entries(meanings: Meanings, answers: list[int] | bool | int) -> tuple[Entry, ...]:
    if isinstance(answers, bool):
        return (Entry("true", "はい") if answers else Entry("false", "いいえ"),)
    if isinstance(answers, int):
        return (Entry(str(answers), str(answers)),)
    return tuple(dict.fromkeys(entry_of(meanings.index, "obj", term) for term in answers))


def _entries(reading: Reading, role: str) -> list[int]:
    return [link.entry for link in reading.links if link.role == role and link.entry is not None]


@dataclass(frozen=True)
class Responder:
    meanings: Meanings
    read: Callable[[str], Reading]
    weights: dict[str, float]
    threshold: float

    def _ids(self, things: Sequence[int]) -> tuple[str, ...]:
        """All or none: "the cheapest of those" must not go by some of them."""
        graph = self.meanings.graph
        if len(things) > _MOST_REMEMBERED:
            return ()
        return tuple(graph.text(thing) for thing in things if graph.by_subject.size(thing))

    def _evidence(self, solution: Solution) -> tuple[Triple, ...]:
        index, graph, result = self.meanings.index, self.meanings.graph, solution.result
        triples = [triple for fact in result.facts for triple in graph.triples(fact)]
        triples += graph.typings(result.things, solution.query.selection.kinds)
        return tuple(
            Triple(entry_of(index, "subj", subject), Entry(step, graph.step_label(step)), entry_of(index, "obj", value))
            for subject, step, value in dict.fromkeys(triples)
        )

    def _answered(self, mapping: Mapping, turn: Turn, solution: Solution) -> Answer:
        meanings, query, result = self.meanings, solution.query, solution.result
        values = result.answers if isinstance(result.answers, list) and isinstance(query.ask, Values) else []
        found = [thing for value in values[: _MOST_REMEMBERED + 1] for thing in meanings.index.things_behind(value)]
        return Answer(
            **vars(mapping),
            status="answered",
            answers=answer_entries(meanings, result.answers),
            message=answer_message(meanings, result, solution.unanswered),
            evidence=self._evidence(solution),
            sparql=to_sparql(meanings, query, result),
            context=Context(turn.reading.sentence.question.text, self._ids(result.things), self._ids(found)),
            confidence=round(solution.confidence * turn.chance, 4),
        )

    def _examples(self, reading: Reading) -> tuple[int, ...]:
        """Some things that have what was asked."""
        graph = self.meanings.graph
        facts = [
            fact for asked in _entries(reading, "pred") for fact in graph.by_predicate[asked][:_FACTS_FOR_EXAMPLES]
        ]
        return tuple(dict.fromkeys(map(graph.subject, facts)))[:_EXAMPLES]

    def _context_after(self, turn: Turn, declined: Declined, context: Context) -> Context:
        """Small talk changes nothing. After an unknown name, the old subject is no longer the topic."""
        reading = turn.reading
        proper_noun = any("固有" in word.detail for word in reading.sentence.question.words)
        named = proper_noun or any(link.role != "pred" for link in reading.links)
        question = reading.sentence.question.text if _entries(reading, "pred") or declined.choices else context.question
        if not named and not _entries(reading, "pred"):
            return context
        unsettled = declined.reason in ("no_entity", "which_entity")
        subjects = () if unsettled else self._ids(turn.things or _entries(reading, "subj"))
        return Context(question, subjects, (), self._ids(declined.choices))

    def _declined(self, mapping: Mapping, turn: Turn, declined: Declined, context: Context) -> Answer:
        if declined.reason == "which_subject":
            declined.choices = self._examples(turn.reading)
        status: Status = "ambiguous" if declined.reason.startswith("which") else "unknown"
        return Answer(
            **vars(mapping),
            status=status,
            message=decline_message(self.meanings, declined),
            reason=declined.reason,
            choices=tuple(entry_of(self.meanings.index, "subj", term) for term in declined.choices),
            context=self._context_after(turn, declined, context),
        )

    def respond(self, reading: Reading, mapping: Mapping, context: Context | None) -> Answer:
        solver = Solver(self.meanings, self.weights)
        turn = FollowUps(solver, self.read, context).resolve(reading) if context else Turn(reading)
        solutions, refusal = replace(solver, instead=turn.things, chosen=turn.chosen).solutions(turn.reading)
        best = max(solutions, key=lambda solution: solution.confidence, default=None)
        chance = best.confidence * turn.chance if best else 0.0
        if best and chance >= self.threshold:
            return self._answered(mapping, turn, best)
        declined = self._declined(mapping, turn, refusal or Declined("unsure"), context or Context())
        return replace(declined, confidence=round(chance, 4))
