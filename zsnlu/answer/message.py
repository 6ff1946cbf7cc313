"""One Japanese sentence for the end user."""

import re
import tomllib
from collections.abc import Sequence

from zsnlu.answer.execute import Result, path_label
from zsnlu.answer.query import Declined
from zsnlu.answer.values import Meanings
from zsnlu.kb.vocabulary import XSD
from zsnlu.paths import RESOURCES

_SAY = tomllib.loads((RESOURCES / "language" / "messages.toml").read_text(encoding="utf-8"))
_MOST_LISTED, _LONGEST_VALUE = 10, 200
_MARKUP = re.compile(r"</?(?:br|p|a|b|i|div|span|strong|em|ul|li|font)(?:\s[^<>]{0,500})?/?>", re.IGNORECASE)


def _brief(text: str) -> str:
    text = " ".join(_MARKUP.sub(" ", text[: 10 * _LONGEST_VALUE]).split())
    return text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "…"


def _spoken(meanings: Meanings, term: int, unit: str) -> str:
    if meanings.graph.form(term) == XSD + "boolean" and (truth := meanings.truth(term)) is not None:
        return _SAY["true" if truth else "false"]
    label = _brief(meanings.graph.label(term))
    return label + unit if label.replace(".", "").replace(",", "").isdigit() else label.removesuffix("。")


def _listed(meanings: Meanings, terms: Sequence[int], unit: str = "") -> str:
    values = "、".join(_spoken(meanings, term, unit) for term in terms[:_MOST_LISTED])
    return _SAY["more"].format(values=values, count=len(terms) - _MOST_LISTED) if terms[_MOST_LISTED:] else values


def _facts(meanings: Meanings, result: Result, unanswered: list[str]) -> str:
    parts, missing, previous = [], [_SAY["quoted"].format(words=words) for words in unanswered], None
    for thing, path, values in result.findings:
        subject, predicate = _brief(meanings.graph.label(thing)), path_label(meanings, path)
        if not values:
            missing.append(predicate if len(result.things) == 1 else subject + _SAY["of"] + predicate)
            continue
        form = "inverse_fact" if path[-1].inverse else "further_fact" if thing == previous else "fact"
        listed = _listed(meanings, values, meanings.unit(path[-1].predicates[0]))
        parts.append(_SAY[form].format(subject=subject, predicate=predicate, values=listed))
        previous = thing
    facts = "、".join(parts[:_MOST_LISTED])
    if len(parts) > _MOST_LISTED:
        facts = _SAY["more"].format(values=facts, count=len(parts) - _MOST_LISTED)
    return _SAY["partly" if missing else "facts"].format(facts=facts, missing=_SAY["and"].join(missing[:_MOST_LISTED]))


def answer_message(meanings: Meanings, result: Result, unanswered: list[str]) -> str:
    if isinstance(result.answers, bool):
        return _SAY["yes" if result.answers else "no"]
    if isinstance(result.answers, int):
        return _SAY["count"].format(count=result.answers)
    if result.findings:
        return _facts(meanings, result, unanswered)
    return _SAY["things"].format(values=_listed(meanings, result.answers))


def _numbered(meanings: Meanings, choices: Sequence[int]) -> str:
    """Namesakes are told apart by a value that only each has."""
    graph, items = meanings.graph, []
    for number, thing in enumerate(choices[:_MOST_LISTED], 1):
        namesakes = [other for other in choices if other != thing and graph.label(other) == graph.label(thing)]
        own = sorted(graph.values_of(thing).difference(*map(graph.values_of, namesakes))) if namesakes else []
        value = min(map(graph.label, own), key=lambda label: (any(map(str.isdigit, label)), len(label)), default="")
        form = _SAY["namesake" if value else "choice"]
        items.append(form.format(number=number, name=_brief(graph.label(thing)), value=_brief(value)))
    return "、".join(items)


def decline_message(meanings: Meanings, declined: Declined) -> str:
    details = {name: _brief(text) for name, text in declined.details.items()}
    listing = _numbered if declined.reason == "which_entity" else _listed
    return _SAY[declined.reason].format(choices=listing(meanings, declined.choices), **details)
