"""Roles that a sentence's grammar settles, whatever the ranker made of each span alone."""

from collections.abc import Iterator
from dataclasses import replace

from zsnlu.answer.cues import Cues, is_converse
from zsnlu.answer.rereading import in_other_role, unlinked_values, with_value
from zsnlu.answer.values import Meanings
from zsnlu.kb.names import Kind
from zsnlu.pipeline import Reading
from zsnlu.ranker.link import Link
from zsnlu.ranker.tagged import overlaps
from zsnlu.text.cues import pattern
from zsnlu.text.normal import fold
from zsnlu.text.question import TokenRange

_A_CLASS = 0.65  # the similarity from which a word is a class of the KB


def _swapped(reading: Reading, *links: Link) -> Reading:
    by_span = {link.span: link for link in links}
    return replace(reading, links=[by_span.get(link.span, link) for link in reading.links])


def _own_values(reading: Reading, link: Link, predicate: int) -> Iterator[tuple[TokenRange, int]]:
    """A predicate's values that its span, or the word before, spells: 南 in 南向き, 白 in 白い花."""
    index, question = reading.sentence.index, reading.sentence.question
    edges, named = question.folded_at, [other.span for other in reading.links if other is not link]
    for start in range(max(link.span[0] - 1, 0), link.span[1]):
        word = question.words[start]
        keys = index.names.starting(question.folded[edges[start] :]) if word.content else []
        for key in sorted(keys, key=lambda key: -len(key.text)):
            end = next(end for end in range(start + 1, len(edges)) if edges[end] >= edges[start] + len(key.text))
            fills_words = question.key(start, end) == key.text or word.pos == "形容詞"
            in_label = any(key.text in name for name in index.wordings[predicate].keys)
            plain = pattern("yes").fullmatch(key.text) or pattern("no").fullmatch(key.text) or key.text[0].isdigit()
            if fills_words and not (in_label or plain or any(overlaps((start, end), span) for span in named)):
                held = (term for term, kind in key.owners if kind != Kind.READING)
                yield from (((start, end), term) for term in held if predicate in index.graph.predicates_to(term))


def _values_in_predicates(reading: Reading, cues: Cues) -> Reading:
    """Only a search or a yes-or-no question names a value."""
    if any(link.role == "subj" for link in reading.links) and (cues.find("interrogative") or cues.find("request")):
        return reading
    for link in reading.links:
        if link.role == "pred" and link.entry is not None:
            found = next(_own_values(reading, link, link.entry), None)
            reading = with_value(reading, *found) if found else reading
    return reading


def _as_scope(reading: Reading, cues: Cues, name: Link, meanings: Meanings) -> Reading:
    """Aの中で一番安いのは, Aで駐車場があるのは: these ask about the things in A, as A has no such fact."""
    if name.entry is None or not cues.follows("scope", name.span):
        return reading
    asked = {link.entry for link in reading.links if link.role == "pred" and link.entry is not None}
    seeks = cues.find("superlative") or (cues.find("nominalised") and any(map(meanings.is_switch, asked)))
    value = in_other_role(name, meanings)
    if seeks and value and asked.isdisjoint(meanings.index.expected_predicates(name.entry)):
        return _swapped(reading, value._replace(support=name.support))
    return reading


def _as_class_word(reading: Reading, cues: Cues, name: Link) -> Reading:
    """図書館 is short for 中央図書館 in 図書館の住所は, but not in 一番広い図書館は or 図書館は何件."""
    sentence, said = reading.sentence, reading.sentence.question.key(*name.span)
    labels = (fold(sentence.index.graph.label(choice.entry)) for choice in name.choices)
    is_class = sentence.sense(name.span).best_class > _A_CLASS
    if name.span in sentence.mentions.whole or not (is_class or any(label.endswith(said) for label in labels)):
        return reading
    before = [link for link in reading.links if link.span < name.span]
    asked = [link for link in reading.links if link.span > name.span]
    counted = cues.find("records", cues.place(name.span)[1])
    described = before and cues.sentence(cues.place(name.span)[0])[0] <= cues.place(before[-1].span)[0]
    inverted = pattern("topic").search(cues.between(before[-1].span, name.span)) if before else None
    pointed_at = name.span[0] and sentence.question.words[name.span[0] - 1].pos == "連体詞"
    if counted or (described and not inverted and (is_class or not asked)) or (is_class and pointed_at):
        return replace(reading, links=before + asked)
    return reading


def _with_categories(reading: Reading, meanings: Meanings) -> Reading:
    """With no subject, a value of a column such as 種別 says what is sought."""
    for span, term in list(unlinked_values(reading)):
        is_category = not meanings.categories.isdisjoint(meanings.graph.predicates_to(term))
        if is_category and not any(overlaps(span, link.span) for link in reading.links):
            reading = with_value(reading, span, term)
    return reading


def _as_relation(reading: Reading, cues: Cues, meanings: Meanings) -> Reading:
    """AのPはBですか says that A has B. AはBのPですか says that B has A, unless P is worded the other way round."""
    first, middle, last = reading.links
    if first.role != "subj" or first.entry is None or not cues.follows("copula", last.span):
        return reading
    if cues.find("interrogative") or cues.find("than") or cues.find("same"):
        return reading
    if middle.role == "pred" and last.role == "subj":
        is_topic = pattern("topic").search(cues.between(middle.span, last.span))
        value = None if last.entry == first.entry else last.entry  # its own alias is checked as text
        return _swapped(reading, last._replace(role="obj", entry=value)) if is_topic else reading
    owned = last.role == "pred" and pattern("of").fullmatch(cues.between(middle.span, last.span))
    if not owned or middle.role == "pred" or middle.entry is None or not cues.follows("topic", first.span):
        return reading
    for owner in meanings.index.things_behind(middle.entry)[:1]:
        spelled = last.span in reading.sentence.predicate_mentions
        has_it = spelled or last.entry in meanings.index.expected_predicates(owner)
        if has_it and last.entry is not None and not is_converse(reading, last, last.entry):
            return _swapped(reading, first._replace(role="obj"), middle._replace(role="subj", entry=owner))
    return _swapped(reading, middle._replace(role="obj"))


def _without_describing_name(reading: Reading, cues: Cues, first: Link, second: Link) -> Reading:
    """In AよりPなBは何メートル, the name A only describes B."""
    before, between = reading.sentence.question.words[second.span[0] - 1], cues.between(first.span, second.span)
    in_clause = before.pos in ("動詞", "形容詞", "助動詞") or (before.surface == "の" and between != "の")
    beside = pattern("list_break").search(between) or pattern("topic").search(between)
    compares = cues.find("choice") or cues.find("same") or cues.find("than", cues.place(second.span)[1])
    asked = cues.find("interrogative") or cues.find("request")
    if in_clause and asked and not beside and not compares and reading.links[-1].span > second.span:
        return replace(reading, links=[link for link in reading.links if link.span >= second.span])
    return reading


def _with_rival(reading: Reading, meanings: Meanings) -> Reading:
    """The B of AはBより is compared with A, and is no value of it."""
    values = [link for link in reading.links if link.role == "obj" and link.entry is not None]
    if not values or all(link.role != "subj" for link in reading.links):
        return reading
    cues = Cues(reading)
    rivals = (in_other_role(link, meanings) for link in values if cues.follows("than", link.span))
    return _swapped(reading, *filter(None, rivals))


def repaired(reading: Reading, meanings: Meanings) -> Reading:
    reading = _with_rival(reading, meanings)
    cues, names = Cues(reading), [link for link in reading.links if link.role == "subj"]
    if len(reading.links) == 3 and (changed := _as_relation(reading, cues, meanings)) is not reading:
        return changed
    match names:
        case [] if reading.links:
            reading = _with_categories(reading, meanings)
        case [name]:
            scoped = _as_scope(reading, cues, name, meanings)
            reading = _as_class_word(reading, cues, name) if scoped is reading else scoped
        case [first, second]:
            reading = _without_describing_name(reading, cues, first, second)
    return _values_in_predicates(reading, cues)
