"""Answer a question in the context that the caller passes: follow-ups, and replies to a question back."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from zsnlu.answer.message import answer_message, decline_message
from zsnlu.answer.query import Declined, Things, Values
from zsnlu.answer.solve import Solution, Solver
from zsnlu.answer.sparql import to_sparql
from zsnlu.answer.values import Meanings
from zsnlu.mapping import entry_of
from zsnlu.pipeline import Reading
from zsnlu.results import Answer, Context, Entry, Mapping, Triple
from zsnlu.text.cues import pattern
from zsnlu.text.normal import fold

MOST_REMEMBERED, _EXAMPLES = 20, 5


def answer_entries(meanings: Meanings, answers: list[int] | bool | int) -> tuple[Entry, ...]:
    if isinstance(answers, bool):
        return (Entry("true", "はい") if answers else Entry("false", "いいえ"),)
    if isinstance(answers, int):
        return (Entry(str(answers), str(answers)),)
    return tuple(dict.fromkeys(entry_of(meanings.index, "obj", term) for term in answers))


@dataclass(frozen=True)
class Responder:
    meanings: Meanings
    read: Callable[[str], Reading]
    weights: dict[str, float]
    threshold: float

    def _terms(self, ids: Sequence[str]) -> list[int]:
        """What the KB no longer has is forgotten."""
        return [term for identifier in ids if (term := self.meanings.graph.find(identifier)) is not None]

    def _ids(self, terms: Sequence[int]) -> tuple[str, ...]:
        graph = self.meanings.graph
        return tuple(graph.text(term) for term in terms[:MOST_REMEMBERED] if graph.by_subject.size(term))

    def _picked(self, reading: Reading, choices: list[int]) -> int | None:
        """The choice that a reply gives by id, by number, or by words that only it has."""
        graph, question = self.meanings.graph, reading.scene.question
        if (term := graph.find(question.text.strip())) is not None and graph.by_subject.size(term):
            return term
        if (number := pattern("reply_number").fullmatch(question.normal.strip())) and 0 < int(fold(number[1])) <= len(
            choices
        ):
            return choices[int(fold(number[1])) - 1]
        said = [word.key for word in question.words if word.noun and not pattern("generic").fullmatch(word.surface)]
        asks_more = any(link.role == "pred" and link.entry is not None for link in reading.links)
        for describe in (lambda choice: [choice], graph.values_of):
            texts = {choice: fold(" ".join(graph.label(term)[:100] for term in describe(choice))) for choice in choices}
            matching = [choice for choice, text in texts.items() if said and all(word in text for word in said)]
            if len(matching) == 1 and not asks_more:
                return matching[0]
        return None

    def _referents(self, reading: Reading, context: Context) -> Iterator[list[int]]:
        """そこ points at the last answer, if that has what is asked; else the subject carries over."""
        index, asked = self.meanings.index, {link.entry for link in reading.links if link.role == "pred"}
        found, subjects = self._terms(context.found), self._terms(context.subjects)
        pointing = pattern("pointing").search(reading.scene.question.normal)
        order = [things for things in ((found, subjects) if pointing else (subjects, found)) if things]
        yield from (things for things in order if not asked.isdisjoint(index.expected_predicates(things[0])))
        yield from order

    def _in_context(self, reading: Reading, context: Context) -> tuple[Reading, list[int], int | None]:
        """The question to answer, the things to put it to instead of its own, and the choice that was made."""
        named = [link for link in reading.links if link.role != "pred"]
        entities = [
            thing
            for link in named
            if link.entry is not None
            for thing in self.meanings.index.things_behind(link.entry)[:1]
        ]
        asks = any(link.role == "pred" for link in reading.links)
        if context.question and (picked := self._picked(reading, self._terms(context.choices))) is not None:
            earlier = self.read(context.question)
            several = sum(link.role == "subj" for link in earlier.links) > 1
            return earlier, [] if several else [picked], picked
        if (
            context.question
            and not asks
            and entities
            and all(link.role == "subj" for link in named)
            and len(entities) == len(named)
        ):
            return self.read(context.question), entities, None
        if any(link.role == "subj" for link in named):
            return reading, [], None
        if not pattern("pointing").search(reading.scene.question.normal):
            _, refusal = Solver(self.meanings, self.weights).solutions(reading)
            if refusal is None or refusal.reason not in ("which_subject", "no_predicate"):
                return reading, [], None  # it stands on its own
        return reading, next(self._referents(reading, context), []) if reading.links else [], None

    def _answered(self, mapping: Mapping, asked: str, solution: Solution, chance: float) -> Answer:
        meanings, graph, query, result = self.meanings, self.meanings.graph, solution.query, solution.result
        triples = dict.fromkeys(triple for fact in result.facts for triple in graph.triples(fact))
        triples |= dict.fromkeys(graph.typings(result.things, query.selection.kinds))
        evidence = tuple(
            Triple(
                entry_of(meanings.index, "subj", s), Entry(p, graph.step_label(p)), entry_of(meanings.index, "obj", o)
            )
            for s, p, o in triples
        )
        values = result.answers if isinstance(result.answers, list) and isinstance(query.ask, Values) else []
        found = [thing for value in values[:MOST_REMEMBERED] for thing in meanings.index.things_behind(value)]
        repeatable = query.selection.named is not None and not isinstance(query.ask, Things)
        context = Context(asked if repeatable else "", self._ids(result.things), self._ids(found))
        message = answer_message(meanings, result, solution.unanswered)
        return Answer(**vars(mapping), status="answered", answers=answer_entries(meanings, result.answers),
                      confidence=round(chance, 4), message=message, evidence=evidence,
                      sparql=to_sparql(meanings, query, result), context=context)  # fmt: skip

    def _examples(self, reading: Reading) -> tuple[int, ...]:
        """Some things that have what was asked."""
        graph = self.meanings.graph
        asked = next(link.entry for link in reading.links if link.role == "pred" and link.entry is not None)
        return tuple(dict.fromkeys(graph.facts[graph.by_predicate[asked][:50], 0].tolist()))[:_EXAMPLES]

    def _declined(
        self, mapping: Mapping, reading: Reading, things: list[int], declined: Declined, context: Context
    ) -> Answer:
        if declined.reason == "which_subject":
            declined.choices = self._examples(reading)
        if declined.reason != "chat":
            named = [link.entry for link in reading.links if link.role == "subj" and link.entry is not None]
            context = Context(reading.scene.question.text, self._ids(things or named), (), self._ids(declined.choices))
        choices = tuple(entry_of(self.meanings.index, "subj", term) for term in declined.choices)
        status = "ambiguous" if declined.reason.startswith("which") else "unknown"
        return Answer(**vars(mapping), status=status, message=decline_message(self.meanings, declined),  # type: ignore[arg-type]
                      reason=declined.reason, choices=choices, context=context)  # fmt: skip

    def respond(self, reading: Reading, mapping: Mapping, context: Context | None) -> Answer:
        asked, things, chosen = self._in_context(reading, context) if context else (reading, [], None)
        solutions, refusal = Solver(self.meanings, self.weights, things, chosen).solutions(asked)
        best = max(solutions, key=lambda solution: solution.confidence, default=None)
        chance = best.confidence if best else 0.0
        if asked is not reading and chosen is None:
            chance *= min(link.confidence for link in reading.links)
        if best is None or chance < self.threshold:
            declined = self._declined(mapping, asked, things, refusal or Declined("unsure"), context or Context())
            return replace(declined, confidence=round(chance, 4))
        return self._answered(mapping, asked.scene.question.text, best, chance)
