"""The cascade: tokens, lookups, the CRF, then the ranker for names and for predicates."""

from dataclasses import dataclass

from zsnlu.index import Index
from zsnlu.model import Model
from zsnlu.ranker.link import Link
from zsnlu.ranker.predicates import PredicateSlates
from zsnlu.ranker.roles import together
from zsnlu.ranker.scene import Scene
from zsnlu.ranker.sense import Sense
from zsnlu.ranker.things import ThingSlates
from zsnlu.tagger.tagging import tag_question
from zsnlu.text.question import Question
from zsnlu.vectors.domain import DomainVectors


@dataclass(frozen=True)
class Reading:
    """A question as the cascade understood it."""

    scene: Scene
    links: list[Link]
    sense: Sense  # of the question without its subjects


def understand(text: str, model: Model, index: Index, domain: DomainVectors) -> Reading:
    question, method = Question(text), model.method
    mentions = index.mentions(question)
    tagging = tag_question(model.tagger, question, mentions, index, method)
    return rank(Scene(question, mentions, tagging, index, method, domain), model)


def rank(scene: Scene, model: Model) -> Reading:
    things = model.things.link(ThingSlates(scene).all(), scene.tagged("subj", "obj"), scene)
    slates = PredicateSlates(scene, things)
    predicates = model.predicates.link(slates.all(), slates.tagged, scene)
    return Reading(scene, together(things, predicates, scene), slates.sense)
