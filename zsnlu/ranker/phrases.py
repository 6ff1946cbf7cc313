"""The spans that may express a predicate: the CRF's best, its likely alternatives, and their pieces."""

from collections.abc import Sequence
from itertools import pairwise

from zsnlu.ranker.tagged import TaggedQuestion, overlaps
from zsnlu.text.cues import pattern
from zsnlu.text.question import TokenRange

SOURCES = ("tagged", "likely", "label", "rest", "listed", "hop", "name", "joined")
TAGGED, LIKELY, LABEL, REST, LISTED, HOP, NAME, JOINED = SOURCES
_MOST_ALTERNATIVES, _LEADS_ON = 16, 0.4


class Phrases:
    def __init__(self, sentence: TaggedQuestion, names: Sequence[TokenRange], leading: Sequence[int]) -> None:
        """`names` are surely names, and `leading` the predicates that lead from them to other entities."""
        self.sentence, self.question, self.words = sentence, sentence.question, sentence.question.words
        self.leading = list(leading)
        self.chances = list(sentence.tagging.chances["pred"])
        for start, end in names:
            self.chances[start:end] = [0.0] * (end - start)
        self.names = names
        self.tagged = [span for span in sentence.tagged("pred") if min(self.chances[slice(*span)]) > 0]
        asked_at = {match.start() for match in pattern("asking").finditer(self.question.normal)}
        self.asking = [token.start in asked_at for token in self.question.tokens]
        self.found: dict[TokenRange, set[str]] = {}  # span -> where it came from
        self.divided: dict[TokenRange, set[str]] = {}  # span -> how it falls into pieces

    def _trimmed(self, start: int, end: int) -> TokenRange | None:
        content = [number for number in range(start, end) if self.words[number].content]
        return (content[0], content[-1] + 1) if content else None

    def _add(self, span: TokenRange | None, source: str) -> None:
        if span and (span in self.found or len(self.found) < len(self.tagged) + _MOST_ALTERNATIVES):
            self.found.setdefault(span, set()).add(source)

    def _list_pieces(self, start: int, end: int) -> list[TokenRange]:
        """Things asked side by side: 料金、住所 or 誰が出てて何分."""
        words, edges = self.words, [start]
        for number in range(start + 1, end):
            before = words[number - 1]
            if self.question.spaced(number) or pattern("list_break").fullmatch(words[number].surface):
                edges.append(number + (words[number].content and not self.question.spaced(number)))
            elif self.asking[number] and any(self.asking[edges[-1] : number]):
                pauses = [at + 1 for at in range(edges[-1], number) if pattern("pause").fullmatch(words[at].surface)]
                edges.append(pauses[-1] if pauses else number)
            elif (
                pattern("pause").fullmatch(before.surface)
                and any(self.asking[edges[-1] : number])
                and words[number].noun
            ):
                edges.append(number)
        return [piece for pair in pairwise([*edges, end]) if (piece := self._trimmed(*pair))]

    def _hop_pieces(self, start: int, end: int) -> list[TokenRange]:
        """A first part that leads to another entity, and what is asked of that: 監督の出身地."""
        best, pieces = _LEADS_ON, []
        for number in range(start + 1, end - 1) if self.leading else ():
            if pattern("hop_break").fullmatch(self.words[number].surface) and self.words[number - 1].noun:
                first, second = self._trimmed(start, number), self._trimmed(number + 1, end)
                likeness = self.sentence.sense((start, number)).of_predicates[self.leading].max()
                if first and second and likeness > best:
                    best, pieces = likeness, [first, second]
        return pieces

    def _rest(self) -> TokenRange | None:
        """All that follows the last name in its sentence, be it only とは."""
        start = max((end for _, end in self.names), default=0)
        end = next((n for n in range(start, len(self.words)) if self.words[n].surface in "。!?"), len(self.words))
        return self._trimmed(start, end) or ((start, end) if self.names and self.question.key(start, end) else None)

    def gather(self, doubtful_names: Sequence[TokenRange]) -> dict[TokenRange, set[str]]:
        for span in self.tagged:
            self._add(span, TAGGED)
        if not self.sentence.method.alternatives:
            return self.found
        least = min(0.25, max(0.3 * max(self.chances, default=0.0), 1e-4))
        for span in self.sentence.likely_runs(self.chances, least):
            if sum(overlaps(span, other) for other in self.tagged) < 2 or span[1] - span[0] < 8:
                self._add(span, LIKELY)
        if not self.tagged:
            self._add(self._rest(), REST)
        for span in list(self.found):
            for source, pieces in ((LISTED, self._list_pieces(*span)), (HOP, self._hop_pieces(*span))):
                for piece in pieces if len(pieces) > 1 else ():
                    self.divided.setdefault(span, set()).add(source)
                    self._add(piece, source)
        for (start, middle), (second, end) in pairwise(self.tagged):  # 駐車場って|いくら may be one question
            if not self.question.spaced(second) and pattern("one_phrase").fullmatch(
                self.question.piece(middle, second)
            ):
                self._add((start, end), JOINED)
        for span in self.sentence.predicate_mentions:
            if min(self.chances[slice(*span)]) > 0:
                self._add(span, LABEL)
        for span in doubtful_names:
            self._add(span, NAME)
        return self.found

    def clause(self, span: TokenRange) -> TokenRange:
        """The span with the words around it, up to the next predicate or the sentence's edge."""
        (start, end), words = span, self.words
        pieces = [other for other, sources in self.found.items() if sources & {TAGGED, LISTED, HOP}]
        low = max((other_end for _, other_end in pieces if other_end <= start), default=0)
        high = min((other_start for other_start, _ in pieces if other_start >= end), default=len(words))
        while start > low and words[start - 1].surface not in "。!?":
            start -= 1
        while end < high and words[end].surface not in "。!?":
            end += 1
        return start, end
