"""The cascade: tokens, lookups, the CRF, then the ranker for names and for predicates."""

from zsnlu.kb.index.catalogue import Index
from zsnlu.model import Model
from zsnlu.ranker.predicates import PredicateShortlists
from zsnlu.ranker.reading import Reading
from zsnlu.ranker.roles import together
from zsnlu.ranker.tagged import TaggedQuestion
from zsnlu.ranker.things import ThingShortlists
from zsnlu.tagger.tagging import tag_question
from zsnlu.text.question import Question
from zsnlu.vectors.domain import DomainVectors


def understand(text: str, model: Model, index: Index, domain: DomainVectors) -> Reading:
    question, method = Question(text), model.method
    mentions = index.mentions(question)
    tagging = tag_question(model.tagger, question, mentions, index, method)
    return rank(TaggedQuestion(question, mentions, tagging, index, method, domain), model)


def rank(sentence: TaggedQuestion, model: Model) -> Reading:
    things = model.things.link(ThingShortlists(sentence).all(), sentence.tagged("subj", "obj"), sentence)
    shortlists = PredicateShortlists(sentence, things)
    predicates = model.predicates.link(shortlists.all(), shortlists.tagged, sentence)
    return Reading(sentence, together(things, predicates, sentence), shortlists.sense)
