"""Questions about things that are named, or known from the context."""

from zsnlu.answer.clauses import Clauses
from zsnlu.answer.conditions import ConditionReader
from zsnlu.answer.cues import Place
from zsnlu.answer.execute import Execution
from zsnlu.answer.paths import read_paths, shared_path
from zsnlu.answer.query import (
    Affirms,
    Condition,
    Count,
    Declined,
    Extreme,
    Holds,
    Path,
    Query,
    Same,
    Selection,
    Things,
    Values,
    Wins,
)
from zsnlu.answer.scales import read_extreme
from zsnlu.answer.search import conclude
from zsnlu.answer.subjects import Subjects
from zsnlu.ranker.link import Link
from zsnlu.ranker.tagged import overlaps
from zsnlu.text.cues import pattern


class NamedPlanner:
    def __init__(self, clauses: Clauses, subjects: Subjects) -> None:
        self.clauses, self.cues, self.meanings = clauses, clauses.cues, clauses.meanings
        self.subjects, self.things = subjects, tuple(subjects)
        self.selection = Selection(self.things)
        self.sentence = clauses.asking_sentence
        self.wh = bool(self.cues.find("interrogative", *self.sentence))
        self.several = len(subjects) > 1
        self.quantified = self.several and bool(self.cues.find("both") or self.cues.find("either"))
        self.choice = self.several and not self.quantified and bool(self.cues.find("choice"))

    def _marked(self, cue: str) -> list[int]:
        return [t for t, links in self.subjects.items() if any(self.cues.follows(cue, link.span) for link in links)]

    def _favourite(self) -> int | None:
        """The one that a yes-or-no question puts forward: Aの方が…, BよりAが…, or AとBのうち…はAですか."""
        than = self._marked("than")
        repeated = [thing for thing, links in self.subjects.items() if len(links) > 1]
        found = self._marked("rather") or [thing for thing in self.things if than and thing not in than] or repeated
        return found[0] if found and self.several and not self.wh else None

    def _alike(self) -> Query | None:
        same, different = self.cues.find("same"), self.cues.find("different")
        cue = same or different
        if not cue or self.choice or self.wh or self.cues.find("request") or self.clauses.links("obj"):
            return None
        self.clauses.explain(cue.span())
        grain = pattern("same_year").match(self.cues.unnamed, cue.end())
        negated = (same is None) != bool(self.cues.find("negation", cue.end()))
        return Query(self.selection, Same(shared_path(self.clauses, self.things), negated, bool(grain)))

    def _contest(self) -> Query | None:
        clauses, cues, favourite = self.clauses, self.cues, self._favourite()
        word, superlative, than = cues.comparative(), cues.find("superlative"), self._marked("than")
        scaled = any(link.entry is not None and self.meanings.samples(link.entry) for link in clauses.links("pred"))
        if not than and (self.quantified or (clauses.links("obj") and not (word and scaled))):
            return None
        picks = self.choice or favourite is not None
        compares = word or (scaled and cues.find("which"))
        if not (superlative or than or (picks and compares)):
            return None
        after_names = max((clauses.place(links[0])[1] for links in self.subjects.values() if links), default=0)
        clauses.explained += [cue.span() for cue in (superlative, cues.find("than")) if cue]
        extreme = read_extreme(clauses, self.things, superlative.start() if superlative else after_names)
        if favourite is not None:
            return Query(self.selection, Wins(favourite), extreme)
        hop, *rest = extreme.path
        repeated = [link for link in clauses.links("pred") if link.entry in hop.predicates]
        for link in repeated:
            clauses.drop(link)
        if rest and repeated:  # AのPとBのPでは: the two Ps compete, not A and B
            return Query(Selection(self.things, (hop,)), Things(), Extreme(tuple(rest), extreme.sign))
        return Query(self.selection, Things(), extreme)

    def _describes(self, place: Place) -> bool:
        """Whether a value only describes a thing that is named: it is in another sentence, or runs 京都のA."""
        names = (self.clauses.place(link)[0] for links in self.subjects.values() for link in links)
        before_name = any(
            pattern("describes").fullmatch(self.cues.text, place[1], start) for start in names if start >= place[1]
        )
        return before_name or not overlaps(place, self.sentence)

    def _conditions(self) -> list[Condition]:
        clauses = self.clauses
        for link in clauses.links("obj"):
            if self._describes(clauses.place(link)):
                self._set_aside(link)
        if self.wh and not self.choice:
            return []
        reader = ConditionReader(clauses, self.things)
        conditions = reader.amounts(self.sentence) + reader.values()
        if self.choice or self.quantified or self._favourite() is not None:
            mapped = [link for link in clauses.links("pred") if link.entry is not None]
            switches = [link for link in mapped if self.meanings.is_switch(link.entry or 0)]
            lone = mapped if not conditions and (self.cues.find("which") or self.cues.find("exists")) else []
            conditions += map(reader.switch, switches or lone)
        return conditions

    def _set_aside(self, link: Link) -> None:
        values = frozenset().union(*map(self.clauses.graph.values_of, self.things))
        true = link.entry is not None and not values.isdisjoint(self.clauses.index.equivalents(link.entry))
        self.clauses.drop(link, "" if true else "aside")

    def _is_polar(self) -> bool:
        """Whether yes or no could answer the sentence. Aが作る国産の家電 seeks things."""
        ends = [self.clauses.place(link)[1] for links in self.subjects.values() for link in links]
        has_topic = not ends or self.cues.find("topic", min(ends))
        return bool(has_topic or not self.clauses.question.words[-1].noun) and not self.cues.find("request")

    def _check(self, conditions: tuple[Condition, ...]) -> Query:
        favourite = self._favourite()
        if favourite is not None and self.cues.find("only"):
            return Query(Selection(self.things, conditions=conditions), Wins(favourite))
        if favourite is not None:
            return Query(Selection((favourite,)), Holds(conditions))
        if self.choice:
            return Query(Selection(self.things, conditions=conditions), Things())
        if not self.several and all(isinstance(condition.test, Affirms) for condition in conditions):
            return Query(self.selection, Values(tuple(condition.path for condition in conditions)))
        if not self._is_polar():
            raise Declined("unsure")
        return Query(self.selection, Holds(conditions, not self.cues.find("either")))

    def _extreme_among_values(self) -> Query | None:
        """Aの作品で一番古いのは."""
        clauses, links, superlative = self.clauses, self.clauses.links("pred"), self.cues.find("superlative")
        if superlative and len(links) > 1 and clauses.place(links[0])[1] <= superlative.start():
            for step, found in clauses.neighbours(self.things).items():
                if links[0].entry in step.predicates and len(found) > 1:
                    clauses.take(links[0])
                    extreme = read_extreme(clauses, found, superlative.start())
                    return conclude(clauses, Selection(self.things, (step,)), extreme)
        return None

    def _each_its_own(self) -> Values | None:
        """Aの住所とBの料金: each name is followed by what is asked of it."""
        clauses, asked = self.clauses, self.clauses.links("pred")
        starts = sorted((links[0].span, thing) for thing, links in self.subjects.items() if links)
        groups: dict[int, list[Link]] = {thing: [] for _, thing in starts}
        if len(starts) < 2 or asked[0].span < starts[0][0] or any(link.entry is None for link in asked):
            return None
        for link in asked:
            groups[max(start for start in starts if start[0] < link.span)[1]].append(link)
        if not all(groups.values()):
            return None
        pairs = [(thing, path) for thing, links in groups.items() for path in read_paths(clauses, [thing], links)]
        return Values(tuple(path for _, path in pairs), tuple(thing for thing, _ in pairs))

    def _lookup(self) -> Query:
        clauses, graph = self.clauses, self.clauses.graph
        for link in clauses.links("obj"):
            self._set_aside(link)
        if not clauses.links("pred"):
            raise Declined("which_predicate", subject=graph.label(self.things[0]))
        if query := self._extreme_among_values():
            return query
        ask = self._each_its_own() or Values(read_paths(clauses, self.things))
        paths = ask.paths
        clauses.doubts.flags["values of several"] += self.several
        compares = self.quantified or self.choice or self._favourite() is not None
        if self.several and ((compares and not self.wh) or self.cues.find("same")):
            raise Declined("unsure")  # each one's values are not what is asked
        if len(paths) == len(self.things) == 1 and self.cues.find("count") and self._leads_to_things(paths[0]):
            return Query(Selection(self.things, paths[0]), Count())
        return Query(self.selection, ask)

    def _leads_to_things(self, path: Path) -> bool:
        """Whether "how many" means to count the values, as none of them is itself a number."""
        graph, reached = self.clauses.graph, Execution(self.meanings).follow(self.things[0], path)
        texts = [graph.text(end.value) for end in reached if graph.is_literal(end.value)]
        return not any(map(str.isdigit, "".join(texts))) and (len(reached) > 1 or path[-1].inverse)

    def plan(self) -> Query:
        clauses = self.clauses
        if self.several and (query := self._alike() or self._contest()):
            return query
        asked = clauses.links("pred")
        conditions = tuple(self._conditions())
        left = [link for link in clauses.links("pred") if link.entry is not None]
        if conditions and (self.several or not left):
            used = {predicate for condition in conditions for step in condition.path for predicate in step.predicates}
            for link in left:
                if link.entry in used:
                    clauses.drop(link)
            return self._check(conditions)
        if conditions:  # other things are asked too, so each is answered with its value
            clauses.doubts.flags["check as lookup"] += 1
            names = [link for link in clauses.free if link.role != "pred"]
            clauses.free = sorted(asked + names, key=lambda link: link.span)
        return self._lookup()
