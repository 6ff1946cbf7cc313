"""From a reading to a query."""

from collections.abc import Sequence
from dataclasses import replace

from zsnlu.answer.clauses import Clauses
from zsnlu.answer.conditions import ConditionReader, direction
from zsnlu.answer.cues import Comparative, pattern
from zsnlu.answer.execute import Execution
from zsnlu.answer.heads import find_head
from zsnlu.answer.query import (
    Affirms, Bound, Condition, Count, Declined, Extreme, Holds, OneOf, Path, Query, Same, Selection, Step, Things,
    Values, Wins,
)  # fmt: skip
from zsnlu.ranker.link import Link
from zsnlu.ranker.scene import overlaps

_YEARS = range(500, 2200)
_NEGATIVE = ("ない", "ず", "ぬ")


class Planner:
    def __init__(self, clauses: Clauses) -> None:
        self.clauses, self.cues, self.graph, self.meanings = clauses, clauses.cues, clauses.graph, clauses.meanings

    def _sample(self, selection: Selection) -> list[int]:
        """The things that a selection finds, for choosing among predicates."""
        if selection.named is not None and not selection.via and not selection.conditions:
            return list(selection.named)
        return Execution(self.meanings).run(Query(selection, Count())).things[:50]

    def _hop_leads_on(self, first: Link, second: Link, things: Sequence[int]) -> bool:
        """Whether AのB walks on from A's value, rather than A only describing B."""
        clauses, index = self.clauses, self.clauses.index
        own = frozenset().union(*map(index.expected_predicates, things))
        if second.entry is not None and second.entry not in own:
            return first.entry not in own or not clauses.joined(first, second) or "の" in self.cues.between(first.span, second.span)
        if clauses.joined(first, second) or self.cues.between(first.span, second.span).isspace():
            return False
        middles = [m for step, found in clauses.neighbours(things).items() if first.entry in step.predicates for m in found]
        return bool(middles) and (second.entry is None or any(second.entry in index.expected_predicates(m) for m in middles) or first.entry != second.entry and "の" in self.cues.between(first.span, second.span))

    def _paths(self, things: Sequence[int]) -> tuple[Path, ...]:
        """What the free predicate spans ask of these things."""
        clauses, paths = self.clauses, list[Path]()
        links = clauses.links("pred")
        own = frozenset().union(*map(clauses.index.expected_predicates, things))
        via: Path = ()
        while links:
            link, following = links.pop(0), links[0] if links else None
            if following and not via and self._hop_leads_on(link, following, things) and (path := clauses.two_hops(link, following, things)):
                paths.append(path)
                via, links = path[:1], links[1:]
            elif following and not clauses.joined(link, following) and not self.cues.between(link.span, following.span).isspace():
                # Two spans in one phrase ask one thing: the later is its head, unless it only says "how much".
                keep_first = link.entry is not None and (following.entry is None or "は" in self.cues.between(link.span, following.span) or "って" in self.cues.between(link.span, following.span))
                loser = following if keep_first else link
                clauses.drop(loser, "" if link.entry == following.entry else "unmapped modifier" if loser.entry is None else "modifier")
                links[0] = link if keep_first else following
            elif link.entry is None and (paths or following):
                clauses.unanswered.append(clauses.said(link))
                clauses.drop(link, "partly asked")
            else:
                step = clauses.step(link, things)
                direct = step.inverse or not own.isdisjoint(step.predicates) or not things
                paths.append((step,) if direct else (*via, step) if via else self._unspoken_hop(link, things) or (step,))
        if not paths and clauses.unanswered:
            raise Declined("no_predicate", words=clauses.unanswered[0])
        return tuple(dict.fromkeys(paths))

    def _unspoken_hop(self, link: Link, things: Sequence[int]) -> Path | None:
        """A first hop whose words the tagger missed."""
        start = max((other.span[1] for other in self.clauses.reading.links if other.span[1] <= link.span[0]), default=0)
        if not any(word.content for word in self.clauses.question.words[start : link.span[0]]):
            return None
        self.clauses.doubts.flags["unspoken hop"] += 1
        return self.clauses.two_hops(None, link, things)

    def _sign(self, word: Comparative | None, predicates: Sequence[int]) -> int:
        samples = [amount for predicate in predicates for amount in self.meanings.samples(predicate)]
        index = self.clauses.index
        dated = index.qtp[predicates[0], index.type_number["date"]] > 0.3
        years = dated and all(not amount.dimension and int(amount.number) in _YEARS for amount in samples)
        return direction(word.signs, self.meanings.dimension(predicates), years) if word else 1

    def _extreme(self, things: Sequence[int], start: int) -> Extreme:
        """The scale and the end of it that the words from `start` on compare by."""
        clauses, word = self.clauses, self.cues.comparative(start)
        own = frozenset().union(*map(clauses.index.expected_predicates, things)) or range(len(self.graph.predicates))
        scales = {p for p in own if self.meanings.samples(p) and self._sign(word, [p])}
        at = word.place[0] if word else start
        links = sorted(clauses.links("pred"), key=lambda link: max(clauses.place(link)[0] - at, at - clauses.place(link)[1], 0))
        path: Path = ()
        for link in links:
            found = clauses.best_among(link, scales)
            earlier = [other for other in clauses.links("pred") if other.span < link.span]
            if earlier and link.entry is not None and link.entry not in own and self.meanings.samples(link.entry):
                path = clauses.two_hops(earlier[-1], link, things) or ()
            elif found and (found[0] == link.entry or found[1] > 0.02 or (word and overlaps(clauses.place(link), word.place))):
                if found[0] == link.entry:
                    clauses.take(link)
                else:
                    clauses.drop(link, "overruled" if link.entry is not None else "")
                    clauses.doubts.guesses.append(float(clauses.span_fits(link)[found[0]]))
                path = (Step(clauses.synonyms(found[0], things)),)
            if path:
                break
        if not path:
            entries, encoder = clauses.index.entries, clauses.index.language.encoder
            fits = clauses.fits + entries.predicate_similarities(encoder.text(word.about)) if word else 2 * clauses.fits
            if (best := clauses.guess(scales, fits / 2)) is None:
                raise Declined("incomparable", value=clauses.said(links[0]) if links else clauses.question.text)
            path = (Step(clauses.synonyms(best, things)),)
        for link in [link for link in clauses.free if word and overlaps(clauses.place(link), word.place)]:
            clauses.drop(link)
        clauses.doubts.flags["no comparing word"] += word is None
        clauses.explained.append(word.place if word else (start, start))
        negation = None if word else self.cues.find("negation", start)
        clauses.explained += [negation.span()] if negation else []
        return Extreme(path, (self._sign(word, path[-1].predicates) or 1) * (-1 if negation else 1))

    def _shared_path(self, things: Sequence[int]) -> Path:
        if self.clauses.links("pred") and any(link.entry is not None for link in self.clauses.links("pred")):
            return self._paths(things)[0]
        for link in self.clauses.links("pred"):
            self.clauses.drop(link)
        owned = [self.graph.predicates_of(thing) for thing in things]
        best = self.clauses.guess(frozenset.intersection(*owned) or frozenset.union(*owned))
        if best is None:
            raise Declined("which_predicate", subject=self.graph.label(things[0]))
        return (Step(self.clauses.synonyms(best, things)),)

    def _between(self, subjects: dict[int, list[Link]]) -> Query | None:
        """Questions that set named things against each other."""
        cues, things = self.cues, tuple(subjects)
        selection = Selection(things)
        marked = {
            name: [thing for thing, links in subjects.items() if any(cues.follows(name, link.span) for link in links)]
            for name in ("than", "rather")
        }
        choice, superlative, word = cues.find("choice"), cues.find("superlative"), cues.comparative()
        if (same := cues.find("same") or cues.find("different")) and not choice and not self.clauses.links("obj"):
            self.clauses.explained.append(same.span())
            by_year = "年" in cues.unnamed[same.start() : same.end() + 1]
            return Query(selection, Same(self._shared_path(things), not cues.find("same"), by_year))
        if (self.clauses.links("obj") or cues.find("both")) and not marked["than"] and not superlative:
            return None
        # AとBのうち、古いのはAですか names its favourite twice.
        repeated = [thing for thing, links in subjects.items() if len(links) > 1]
        others = [thing for thing in things if thing not in marked["than"]] if marked["than"] else []
        favourite = marked["rather"] or others or repeated
        after_names = max(self.clauses.place(links[0])[1] for links in subjects.values())
        if favourite and not cues.find("asking") and (word or marked["than"] or marked["rather"]):
            return Query(selection, Wins(favourite[0]), self._extreme(things, after_names))
        scaled = any(link.entry is not None and self.meanings.samples(link.entry) for link in self.clauses.links("pred"))
        if superlative or (choice and (word or scaled)) or (word and cues.find("rather")):
            extreme = self._extreme(things, (superlative.start() if superlative else after_names))
            return Query(selection, Things(), extreme)
        return None

    def _about(self, subjects: dict[int, list[Link]]) -> Query:
        """Questions on things that are named, or known from the context."""
        clauses, cues, things = self.clauses, self.cues, tuple(subjects)
        if len(things) > 1 and (query := self._between(subjects)):
            return query
        last = cues.sentence(max((clauses.place(link)[0] for link in clauses.free), default=0))
        choice = len(things) > 1 and cues.find("choice") and not cues.find("either")
        is_check = bool(choice) or not cues.find("asking", *last)
        reader = ConditionReader(clauses, things)
        conditions = self._conditions_on_named(reader, is_check, last) if is_check else []
        if choice or (len(things) > 1 and (cues.find("both") or cues.find("either")) and is_check):
            switches = [link for link in clauses.links("pred") if link.entry is not None and (choice or self.meanings.is_switch(link.entry))]
            conditions += [reader.switch(link) for link in switches if not conditions or self.meanings.is_switch(link.entry or 0)]
        asked = [link for link in clauses.links("pred") if link.entry is not None]
        if conditions and choice:
            repeated = [thing for thing, links in subjects.items() if len(links) > 1]
            if repeated and not cues.find("asking"):
                return Query(Selection(tuple(repeated[:1])), Holds(tuple(conditions)))
            return Query(Selection(things, conditions=tuple(conditions)), Things())
        if conditions and not asked:
            if len(things) == 1 and all(isinstance(c.test, Affirms) for c in conditions):
                return Query(Selection(things), Values(tuple(c.path for c in conditions)))
            return Query(Selection(things), Holds(tuple(conditions), not cues.find("either")))
        for link in clauses.links("obj"):
            known = link.entry is not None and any(link.entry in self.graph.values_of(thing) for thing in things)
            clauses.drop(link, "" if known else "aside")
        if not clauses.links("pred"):
            raise Declined("which_predicate", subject=self.graph.label(things[0]))
        return self._lookup(things)

    def _conditions_on_named(self, reader: ConditionReader, is_check: bool, sentence: tuple[int, int]) -> list[Condition]:
        """Values in other sentences, or before the name, describe the thing; they are not what is asked."""
        clauses = self.clauses
        named = [clauses.place(link) for link in clauses.reading.links if link.role == "subj"]
        for link in clauses.links("obj"):
            place = clauses.place(link)
            describes = any(0 <= start - place[1] <= 4 and "の" in self.cues.text[place[1] : start] for start, _ in named[:1])
            if not overlaps(place, sentence) or (describes and len(clauses.free) > 1):
                clauses.drop(link)
        clauses.explained.append((0, sentence[0]))
        before = list(clauses.free)
        conditions = reader.amounts(is_check) + reader.values()
        if any(link.entry is not None for link in clauses.links("pred")) and not self.cues.find("choice") and len(reader.things) == 1:
            clauses.free = [link for link in before if link.role == "pred" or link in clauses.free]
        return conditions

    def _lookup(self, things: tuple[int, ...]) -> Query:
        clauses, cues = self.clauses, self.cues
        links, superlative = clauses.links("pred"), cues.find("superlative")
        if superlative and len(links) > 1 and clauses.place(links[0])[1] <= superlative.start():
            for step, found in clauses.neighbours(things).items():
                if links[0].entry in step.predicates and len(found) > 1:
                    clauses.take(links[0])
                    return self._conclude(Selection(things, (step,)), self._extreme(found, superlative.start()))
        paths = self._paths(things)
        if len(paths) == len(things) == 1 and cues.find("count"):
            labels = [self.graph.label(end.value) for end in Execution(self.meanings).follow(things[0], paths[0])]
            counted = clauses.index.value_fits[paths[0][-1].predicates[0], clauses.index.type_number["count"]]
            if len(labels) > 1 and not counted and not any(map(str.isdigit, "".join(label[:1] for label in labels))):
                return Query(Selection(things, paths[0]), Count())
        return Query(Selection(things), Values(paths))

    def _relative_to(self, subjects: dict[int, list[Link]], things: Sequence[int]) -> list[Condition]:
        """Conditions that a named thing sets for others: Aより安い, Aと同じエリアの."""
        conditions = []
        for thing, (link, *_) in subjects.items():
            execution, end = Execution(self.meanings), self.clauses.place(link)[1]
            if self.cues.follows("than", link.span):
                extreme = self._extreme([thing], end)
                amounts = [self.meanings.amount(at.value, at.predicate) for at in execution.follow(thing, extreme.path)]
                if len(amounts) != 1 or amounts[0] is None:
                    raise Declined("incomparable", value=self.graph.label(thing))
                conditions.append(Condition(extreme.path, Bound(amounts[0], (extreme.sign,))))
            elif same := self.cues.find("same", end):
                self.clauses.explained.append(same.span())
                path = self._shared_path([thing])
                values = frozenset(at.value for at in execution.follow(thing, path))
                conditions.append(Condition(path, OneOf(values)))
        return conditions

    def _search(self, subjects: dict[int, list[Link]]) -> Query:
        """Questions that seek things: by conditions, by an extreme, or all of a kind. Subjects are yardsticks."""
        clauses, cues = self.clauses, self.cues
        superlative, count = cues.find("superlative"), cues.find("count")
        clauses.explained += [match.span() for match in (superlative, count, cues.find("list")) if match]
        head = find_head(clauses)
        kinds = head.kinds if head else ()
        members = [member for kind in kinds for member in self.graph.members[kind][:20].tolist()]
        reader = ConditionReader(clauses, (), kinds)
        conditions = self._relative_to(subjects, members) + reader.amounts(False) + reader.values()
        for link in clauses.links("pred"):
            if self._restricts(link, head.place[0] if head else None, bool(conditions or superlative)):
                conditions.append(reader.switch(link))
        listing = head and not head.generic and (count or cues.find("list") or head.spelled) and not any(link.entry is not None and not (count and overlaps(clauses.place(link), count.span())) for link in clauses.links("pred"))
        if not conditions and not superlative and not subjects and not listing:
            raise self._nothing_sought()
        selection = Selection(None, (), kinds, head.ending if head else "", tuple(subjects), tuple(conditions))
        if (kinds or selection.ending) and conditions and head and not head.spelled and not self._sample(selection):
            selection = replace(selection, kinds=(), ending="")
            clauses.doubts.flags["class dropped"] += 1
        extreme = self._extreme(members or (self._sample(selection) if conditions else []), superlative.start()) if superlative else None
        if count and not extreme:
            for link in [link for link in clauses.links("pred") if overlaps(clauses.place(link), count.span())]:
                clauses.drop(link)
            if not clauses.links("pred"):
                return Query(selection, Count())
        return self._conclude(selection, extreme)

    def _restricts(self, link: Link, head: int | None, sure: bool) -> bool:
        """Whether a predicate span narrows the search (駐車場のある寺) rather than being what is asked."""
        if link.entry is None:
            return False
        start, end = self.clauses.place(link)
        sentence_end = self.cues.sentence(start)[1]
        following = [word for word in self.clauses.question.words[link.span[1] :] if word.key]
        nominalised = any(word.detail == "助詞-準体助詞" and after.surface in ("は", "って", "を") for word, after in zip(following, following[1:], strict=False))
        seeks = (head is not None and end <= head <= sentence_end) or nominalised
        if self.meanings.is_switch(link.entry):
            later = any(self.clauses.place(other)[0] > end for other in self.clauses.reading.links if other.role == "obj")
            return seeks or (sure and (later or bool(self.cues.find("superlative", end)) or self.cues.text[end : end + 1] in ("あ", "な", "可", "付")))
        return seeks and self.cues.text[end:].lstrip("がのも").startswith(("ある", "ない", "あり", "なし", "付", "つい")) and not self.cues.find("superlative")

    def _nothing_sought(self) -> Declined:
        clauses = self.clauses
        asked = clauses.links("pred")
        if known := [link.entry for link in asked if link.entry is not None]:
            return Declined("which_subject", predicate=clauses.index.wordings[known[0]].japanese)
        return Declined("no_predicate", words=clauses.said(asked[0])) if asked else Declined("chat")

    def _conclude(self, selection: Selection, extreme: Extreme | None) -> Query:
        """The things themselves, unless predicates are left to ask of them."""
        clauses = self.clauses
        used = {p for path in [*(c.path for c in selection.conditions), extreme.path if extreme else ()] for step in path for p in step.predicates}
        for link in clauses.links("pred"):
            said = clauses.question.piece(*link.span)
            if pattern("generic").fullmatch(said) and link.confidence < 2 and (link.entry is None or not clauses.question.words[link.span[0]].noun) or (link.entry in used and not (extreme and self.cues.find("asking", *clauses.place(link)))):
                clauses.drop(link)
        if not clauses.links("pred"):
            return Query(selection, Things(), extreme)
        clauses.doubts.flags["values of found things"] += 1
        return Query(selection, Values(self._paths(self._sample(selection))), extreme)

    def plan(self, subjects: dict[int, list[Link]]) -> Query:
        cues = self.cues
        links = [link for found in subjects.values() for link in found]
        if len(subjects) == 1 and links:
            end = self.clauses.place(links[0])[1]
            compared = cues.follows("than", links[0].span) or (cues.text[end : end + 2].lstrip("』」").startswith("と") and cues.find("same", end))
            if compared and not self.clauses.links("subj"):
                return self._search(subjects)
        if not subjects or (links and all(cues.follows("except", link.span) for link in links[-1:])):
            for link in links:
                if match := cues.find("except", self.clauses.place(link)[1]):
                    self.clauses.explained.append(match.span())
            return self._search(subjects)
        return self._about(subjects)
