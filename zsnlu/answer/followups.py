"""What an utterance means after what was said before: a reply, an ellipsis, or a question with no subject."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from zsnlu.answer.solve import Solver
from zsnlu.errors import ZsnluError
from zsnlu.pipeline import Reading
from zsnlu.ranker.link import Link
from zsnlu.ranker.tagged import contains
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
    words = enumerate(reading.sentence.question.words)
    rest = [word for at, word in words if not any(contains(link.span, (at, at + 1)) for link in reading.links)]
    filler = pattern("filler").fullmatch
    return all(not word.content or filler(word.surface) or filler(word.base) for word in rest)


def _has_own_topic(reading: Reading) -> bool:
    """Whether words before the first span say whose it is, though the KB lacks that name."""
    question = reading.sentence.question
    owner = pattern("owner").search(question.normal, 0, question.tokens[reading.links[0].span[0]].start)
    if owner is None or pattern("pointing_back").search(owner[0]):
        return False
    return not any(pattern(cue).fullmatch(owner[1]) for cue in ("generic", "filler"))


def _without_pointed_names(reading: Reading) -> Reading:
    """The ranker may take そのお寺 for a name."""
    sentence = reading.sentence

    def is_pointed_at(link: Link) -> bool:
        start, end = link.span
        vague = link.role == "subj" and link.span not in sentence.mentions.whole
        return vague and pattern("pointing_back").search(sentence.question.piece(max(start - 2, 0), end)) is not None

    return replace(reading, links=[link for link in reading.links if not is_pointed_at(link)])


def _reworded(earlier: Reading, old: Link, reading: Reading) -> str:
    """The earlier question, with an utterance's names in place of one of its spans."""
    before, now = earlier.sentence.question, reading.sentence.question
    start, end = before.offsets(*old.span)
    names = now.text[slice(*now.offsets(reading.links[0].span[0], reading.links[-1].span[1]))]
    return before.text[:start] + names + before.text[end:]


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
        nouns = [word for word in reading.sentence.question.words if word.noun]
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
        question = reading.sentence.question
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
        index, (new, *more) = reading.sentence.index, reading.links

        def holders(link: Link) -> set[int]:
            terms = index.equivalents(link.entry) if link.entry is not None else []
            return {predicate for term in terms for predicate in index.graph.predicates_to(term)}

        old = next((link for link in earlier.links if link.role == "obj" and holders(link) & holders(new)), None)
        if old is None or more:
            return None
        things = () if _names(earlier) or self._stands_alone(earlier) else self._things(self.context.subjects)
        return Turn(self.read(_reworded(earlier, old, reading)), things)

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
        behind = [reading.sentence.index.things_behind(link.entry or 0) for link in reading.links]
        if not all(behind) or (not _names(earlier) and self._stands_alone(earlier)):
            return None
        if len(_names(earlier)) == 1:
            return Turn(self.read(_reworded(earlier, _names(earlier)[0], reading)))
        return Turn(earlier, [things[0] for things in behind], None, min(link.support for link in reading.links))

    def _stands_alone(self, reading: Reading) -> bool:
        if pattern("pointing_at_one").search(reading.sentence.question.normal):
            return False
        solutions, refusal = self.solver.solutions(reading)
        if refusal:
            return refusal.reason not in ("which_subject", "no_predicate")
        # 長谷にある? seeks nothing, so it is about the last subject.
        seeks = any(pattern(cue).search(reading.sentence.question.normal) for cue in ("interrogative", "request"))
        return seeks or "no head" not in solutions[0].features or reading.sentence.question.words[-1].noun

    def _referents(self, reading: Reading, pointing: bool) -> list[int]:
        """そこ points at the last answer, if that has what is asked; else the subject carries over."""
        index, asked = reading.sentence.index, {link.entry for link in reading.links if link.role == "pred"}
        found, subjects = self._things(self.context.found), self._things(self.context.subjects)
        order = [things for things in ((found, subjects) if pointing else (subjects, found)) if things]
        fitting = [things for things in order if not asked.isdisjoint(index.expected_predicates(things[0]))]
        return next(iter(fitting + order), [])

    def resolve(self, reading: Reading) -> Turn:
        if self.context.question and (turn := self._asked_again(reading)):
            return turn
        pointing = pattern("pointing_back").search(reading.sentence.question.normal)
        if pointing:
            reading = _without_pointed_names(reading)
        if _names(reading) or not reading.links or _has_own_topic(reading):
            return Turn(reading)
        if not pointing and self._stands_alone(reading):
            return Turn(reading)
        return Turn(reading, self._referents(reading, bool(pointing)))
