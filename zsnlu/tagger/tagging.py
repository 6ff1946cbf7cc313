"""Tag a question, for training and prediction alike."""

from itertools import groupby

from zsnlu.index import Index
from zsnlu.kb.mentions import Mentions
from zsnlu.method import Method
from zsnlu.tagger.crf import Tagger, Tagging
from zsnlu.tagger.features import token_features
from zsnlu.text.cues import pattern
from zsnlu.text.question import Question

_POSSIBLE_SUBJECT = 0.02


def _with_unknown_subject(tagging: Tagging, question: Question) -> Tagging:
    """With no name of the KB to go by, the CRF is slow to see a subject: 博物館は in a KB of insurance."""
    if not tagging.spans or set(tagging.spans.values()) != {"pred"}:
        return tagging
    words, start, asked = question.words, 0, min(tagging.spans)[0]
    for is_noun, run in groupby(words[:asked], lambda word: word.noun):
        end = start + len(list(run))
        opens = start == 0 or words[start - 1].surface in "、。!?"
        possible = min(tagging.chances["subj"][start:end]) >= _POSSIBLE_SUBJECT
        if is_noun and opens and possible and pattern("owns").fullmatch(question.piece(end, asked)):
            return Tagging({(start, end): "subj"} | tagging.spans, tagging.chances)
        start = end
    return tagging


def tag_question(tagger: Tagger, question: Question, mentions: Mentions, index: Index, method: Method) -> Tagging:
    tagging = tagger.tag(token_features(question, mentions if method.lookups else None, index, method.links))
    return _with_unknown_subject(tagging, question) if method.alternatives else tagging
