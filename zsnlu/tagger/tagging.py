"""Tag a question, for training and prediction alike."""

from itertools import groupby

from zsnlu.kb.index.catalogue import Index
from zsnlu.kb.index.mentions import Mentions
from zsnlu.method import Method
from zsnlu.tagger.crf import Tagger, Tagging
from zsnlu.tagger.features import token_features
from zsnlu.text.cues import pattern
from zsnlu.text.question import Question, TokenRange

_KNOWN = 0.5  # the similarity from which a noun is a class or a predicate of the KB


def _is_stranger(question: Question, span: TokenRange, index: Index) -> bool:
    sense = index.sense(question.words[slice(*span)])
    vague = pattern("generic").fullmatch(question.piece(*span)) or sense.words[-1].detail.endswith("副詞可能")
    return not vague and max(sense.best_class, sense.best_predicate) < _KNOWN


def _with_unknown_subject(tagging: Tagging, question: Question, index: Index) -> Tagging:
    """With no name of the KB to go by, the CRF passes over a subject: 博物館は in a KB of insurance."""
    if set(tagging.spans.values()) - {"pred"}:
        return tagging
    likely = (number for number, chance in enumerate(tagging.chances["pred"]) if chance > 0.2)
    words, start, asked = question.words, 0, min(tagging.spans)[0] if tagging.spans else next(likely, 0)
    for is_noun, run in groupby(words[:asked], lambda word: word.noun):
        end = start + len(list(run))
        opens = is_noun and (start == 0 or words[start - 1].surface in "、。!?")
        if (
            opens
            and pattern("owns").fullmatch(question.piece(end, asked))
            and _is_stranger(question, (start, end), index)
        ):
            return Tagging({(start, end): "subj"} | tagging.spans, tagging.chances)
        start = end
    return tagging


def tag_question(tagger: Tagger, question: Question, mentions: Mentions, index: Index, method: Method) -> Tagging:
    tagging = tagger.tag(token_features(question, mentions if method.lookups else None, index, method.links))
    return _with_unknown_subject(tagging, question, index) if method.alternatives else tagging
