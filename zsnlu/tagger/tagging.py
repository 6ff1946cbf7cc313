"""Tag a question, for training and prediction alike."""

from itertools import groupby

from zsnlu.index import Index
from zsnlu.kb.mentions import Mentions
from zsnlu.method import Method
from zsnlu.tagger.crf import Tagger, Tagging
from zsnlu.tagger.features import token_features
from zsnlu.text.question import Question

_LIKELY_SUBJECT = 0.1


def _with_likely_subject(tagging: Tagging, question: Question) -> Tagging:
    """With no name of the KB to go by, the CRF is slow to see a subject: 博物館 in a KB of insurance."""
    if set(tagging.spans.values()) - {"pred"}:
        return tagging
    chances = tagging.chances["subj"]
    before = range(min((start for start, _ in tagging.spans), default=len(chances) - 1))
    runs = groupby(before, lambda number: question.words[number].noun and chances[number] >= _LIKELY_SUBJECT)
    run = max((list(run) for likely, run in runs if likely), key=lambda run: chances[run[0]], default=None)
    return Tagging({(run[0], run[-1] + 1): "subj"} | tagging.spans, tagging.chances) if run else tagging


def tag_question(tagger: Tagger, question: Question, mentions: Mentions, index: Index, method: Method) -> Tagging:
    tagging = tagger.tag(token_features(question, mentions if method.lookups else None, index, method.links))
    return _with_likely_subject(tagging, question) if method.alternatives else tagging
