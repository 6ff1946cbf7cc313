"""What the cascade makes of a question."""

from dataclasses import dataclass

from zsnlu.kb.index.similarities import Similarities
from zsnlu.ranker.link import Link
from zsnlu.ranker.tagged import TaggedQuestion


@dataclass(frozen=True)
class Reading:
    sentence: TaggedQuestion
    links: list[Link]
    sense: Similarities  # of the question without its subjects
