"""Put a reading into the KB's ids and labels, and the question's own offsets."""

from zsnlu.kb.index.catalogue import Index
from zsnlu.model import COLUMNS, Model
from zsnlu.qtype.inventory import TOP
from zsnlu.ranker.link import Choice, Link
from zsnlu.ranker.reading import Reading
from zsnlu.results import Alternative, Entry, Explanation, Mapping, QuestionType, Span

_MOST_ALTERNATIVES, _LEAST_CONFIDENCE = 4, 0.01


def entry_of(index: Index, role: str, entry: int) -> Entry:
    label = index.graph.predicates[entry].label if role == "pred" else index.graph.label(entry)
    return Entry(index.identifier(role, entry), label)


def _explain(choice: Choice, model: Model, index: Index) -> Explanation:
    role = choice.shortlist.role
    scorer = (model.predicates if role == "pred" else model.things).scorers[role]
    terms = scorer.contributions(choice.shortlist, choice.row, COLUMNS[role])
    rounded = tuple((name, round(term, 4)) for name, term in terms.items())
    return Explanation(entry_of(index, role, choice.entry), round(sum(terms.values()), 4), rounded)


def _span(link: Link, reading: Reading, explainer: Model | None) -> Span:
    question, index = reading.sentence.question, reading.sentence.index
    start, end = question.offsets(*link.span)
    choices = [choice for choice in link.choices if choice.shortlist.role == link.role]
    alternatives = tuple(
        Alternative(**vars(entry_of(index, link.role, choice.entry)), confidence=round(choice.probability, 4))
        for choice in choices[link.entry is not None :][:_MOST_ALTERNATIVES]
        if choice.probability >= _LEAST_CONFIDENCE
    )
    entry = None if link.entry is None else entry_of(index, link.role, link.entry)
    why = tuple(_explain(choice, explainer, index) for choice in choices[:2]) if explainer else None
    return Span(start, end, question.text[start:end], link.role, round(link.confidence, 4), entry, alternatives, why)


def to_mapping(reading: Reading, explainer: Model | None = None) -> Mapping:
    """With `explainer`, the model that made the reading, each span also says why."""
    inventories = reading.sentence.index.language.sentence_types.inventories
    names, chances = list(inventories.words), reading.sense.types
    types = tuple(
        QuestionType(names[place // TOP], inventories.types[number], round(float(chances[number]), 4))
        for place, number in enumerate(reading.sense.top_types)
    )
    return Mapping(
        reading.sentence.question.text, tuple(_span(link, reading, explainer) for link in reading.links), types
    )
