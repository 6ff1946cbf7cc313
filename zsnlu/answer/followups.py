"""What an utterance means after what was said before: a reply, an ellipsis, or a question with no subject."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from zsnlu.answer.clauses import Clauses
from zsnlu.answer.solve import Solver
from zsnlu.errors import ZsnluError
from zsnlu.pipeline import Reading
from zsnlu.ranker.link import Link
from zsnlu.ranker.scene import contains, overlaps
from zsnlu.results import Context
from zsnlu.text.cues import pattern
from zsnlu.text.normal import fold

_LONGEST_LABEL = 100


class Turn(NamedTuple):
    """The question to answer."""

    reading: Reading
    things: Sequence[int] = ()  # to put it to, instead of any that it names
    chosen: int | None = None  # the reply to a question back
    chance: float = 1.0  # that an ellipsis was understood


def _names(reading: Reading) -> list[Link]:
    return [link for link in reading.links if link.role == "subj"]


def _only_names_things(reading: Reading) -> bool:
    """Whether an utterance is no more than じゃあAは?"""
    if not reading.links or any(link.role == "pred" or link.entry is None for link in reading.links):
        return False
    words = enumerate(reading.scene.question.words)
    rest = [word for at, word in words if not any(contains(link.span, (at, at + 1)) for link in reading.links)]
    filler = pattern("filler").fullmatch
    return all(not word.content or filler(word.surface) or filler(word.base) for word in rest)


@dataclass(frozen=True)
class FollowUps:
    solver: Solver
    read: Callable[[str], Reading]
    context: Context

    def _things(self, ids: Sequence[str]) -> list[int]:
        """What the KB no longer has is forgotten."""
        graph = self.solver.meanings.graph
        return [term for term in map(graph.find, ids) if term is not None and graph.by_subject.size(term)]

    def _described(self, reading: Reading) -> list[int]:
        """The choices that have all of a reply's words in their name, or else in their values."""
        graph, choices = self.solver.meanings.graph, self._things(self.context.choices)
        nouns = [word for word in reading.scene.question.words if word.noun]
        said = [word.key for word in nouns if not pattern("generic").fullmatch(word.surface)]

        def has_words(terms: Sequence[int]) -> bool:
            text = fold(" ".join(graph.label(term)[:_LONGEST_LABEL] for term in terms))
            return bool(said) and all(word in text for word in said)

        by_name = [choice for choice in choices if has_words([choice])]
        if len(by_name) == 1:
            return by_name
        return [choice for choice in choices if has_words([choice, *graph.values_of(choice)])]

    def _picked(self, reading: Reading) -> int | None:
        """The choice that a reply gives by id, by number, or by words that only it has."""
        question = reading.scene.question
        matching = self._things([question.text.strip()])
        if number := pattern("reply_number").fullmatch(question.normal.strip()):
            place = int(fold(number[1]))
            matching = self._things(self.context.choices[place - 1 : place])
        elif not matching and not any(link.role == "pred" and link.entry is not None for link in reading.links):
            matching = self._described(reading)
        return matching[0] if len(matching) == 1 else None

    def _earlier(self) -> Reading | None:
        try:
            return self.read(self.context.question)
        except ZsnluError:  # none, or one that zsnlu never gave
            return None

    def _with_other_value(self, earlier: Reading, reading: Reading) -> Turn | None:
        """長谷のお寺は? じゃあ北山は? The new value takes the place of one of its sort."""
        index, (new, *more) = reading.scene.index, reading.links

        def holders(link: Link) -> set[int]:
            terms = index.equivalents(link.entry) if link.entry is not None else []
            return {predicate for term in terms for predicate in index.graph.predicates_to(term)}

        old = next((link for link in earlier.links if link.role == "obj" and holders(link) & holders(new)), None)
        if old is None or more:
            return None
        before, now = earlier.scene.question, reading.scene.question
        start, end = before.offsets(*old.span)
        text = before.text[:start] + now.text[slice(*now.offsets(*new.span))] + before.text[end:]
        about_named = _names(earlier) or pattern("pointing").search(before.normal)
        return Turn(self.read(text), self._things(self.context.subjects) if about_named else (), None, new.support)

    def _asked_again(self, reading: Reading) -> Turn | None:
        """The earlier question, if this utterance only fills a gap in it."""
        picked, elliptical = self._picked(reading), _only_names_things(reading)
        earlier = self._earlier() if picked is not None or elliptical else None
        if earlier is None:
            return None
        if picked is not None:
            return Turn(earlier, () if len(_names(earlier)) > 1 else (picked,), picked)
        if turn := self._with_other_value(earlier, reading):
            return turn
        behind = [reading.scene.index.things_behind(link.entry or 0) for link in reading.links]
        was_a_search = not _names(earlier) and self._stands_alone(earlier)
        if was_a_search or not all(behind):
            return None
        return Turn(earlier, [things[0] for things in behind], None, min(link.support for link in reading.links))

    def _stands_alone(self, reading: Reading) -> bool:
        if pattern("pointing_at_one").search(reading.scene.question.normal):
            return False
        _, refusal = self.solver.solutions(reading)
        return refusal is None or refusal.reason not in ("which_subject", "no_predicate")

    def _has_own_topic(self, reading: Reading) -> bool:
        """Whether some noun before the predicate says whose it is, though the KB lacks that name."""
        clauses = Clauses(reading, self.solver.meanings)
        return any(
            span < reading.links[-1].span
            and pattern("owns").match(clauses.cues.text, clauses.cues.place(span)[1])
            and not pattern("filler").fullmatch(clauses.question.piece(*span))
            and not pattern("pointing").search(clauses.question.piece(max(span[0] - 1, 0), span[1]))
            for span in clauses.unread_nouns()
        )

    def _referents(self, reading: Reading, pointing: bool) -> list[int]:
        """そこ points at the last answer, if that has what is asked; else the subject carries over."""
        index, asked = reading.scene.index, {link.entry for link in reading.links if link.role == "pred"}
        found, subjects = self._things(self.context.found), self._things(self.context.subjects)
        order = [things for things in ((found, subjects) if pointing else (subjects, found)) if things]
        fitting = [things for things in order if not asked.isdisjoint(index.expected_predicates(things[0]))]
        return next(iter(fitting + order), [])

    def resolve(self, reading: Reading) -> Turn:
        if self.context.question and (turn := self._asked_again(reading)):
            return turn
        question = reading.scene.question
        pointing = pattern("pointing_back").search(question.normal)
        if pointing:  # the ranker may have taken そのお寺 for a name
            cues = Clauses(reading, self.solver.meanings).cues
            vague = [link for link in _names(reading) if link.span not in reading.scene.mentions.whole]
            pointed = [link for link in vague if overlaps(cues.place(link.span), (pointing.start(), pointing.end() + 1))]
            kept = [link for link in reading.links if all(link is not other for other in pointed)]
            reading = replace(reading, links=kept)
        if _names(reading) or not reading.links or self._has_own_topic(reading):
            return Turn(reading)
        if not pointing and self._stands_alone(reading):
            return Turn(reading)
        return Turn(reading, self._referents(reading, bool(pointing)))
