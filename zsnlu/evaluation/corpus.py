"""Annotated questions: `[博物館](subj:市立博物館)は[いくら](pred:入場料)? => 500円`, one a line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from zsnlu.errors import ZsnluError
from zsnlu.kb.graph import Graph
from zsnlu.kb.vocabulary import IRI, local_name
from zsnlu.storage import read_text
from zsnlu.text.normal import normalize
from zsnlu.text.question import check_question

NONE = "-"
ROLES = ("subj", "pred", "obj", "class")
_MARK = re.compile(r"\[([^\[\]]+)\]\((\w+)(?::((?:[^()]|\([^()]*\))+))?\)")
_ESCAPE = re.compile(r"\\(.)")
_STRAY = re.compile(r"[\[\]]|[］】]\s*[(（](?:subj|pred|obj|class)\b")
# A Japanese keyboard types these signs in full width.
_ARROW = re.compile(r"[=＝][>＞]")
_BAR = re.compile(r"[|｜]")
_NO_ANSWER = (NONE, "－", "−", "ー")
_MOST_ERRORS = 20


@dataclass(frozen=True)
class Mark:
    start: int
    end: int
    role: str
    entry: str | None  # the entry's id


@dataclass(frozen=True)
class Example:
    text: str
    kind: str
    marks: tuple[Mark, ...]
    answers: tuple[str, ...] | None  # None when the line gives none; empty when the right reaction is to decline


class _Entries:
    """Resolves what an annotator wrote: a label, an alias, a local name, an IRI or a lexical form."""

    def __init__(self, graph: Graph) -> None:
        self._ids: dict[str, dict[str, set[str]]] = {role: {} for role in ROLES}
        for predicate in graph.predicates:
            path = [] if predicate.role else ["/".join(map(local_name, predicate.steps))]
            self._add("pred", predicate.id, [*path, *(predicate.names if len(predicate.steps) == 1 else [])])
            self._add("pred", predicate.id, [predicate.label])
        for role, terms in (("subj", graph.things()), ("obj", graph.values()), ("class", list(graph.classes))):
            for term in terms:
                local = [local_name(graph.text(term))] if graph.form(term) == IRI else []
                self._add(role, graph.text(term), [graph.label(term), *local, *graph.other_names(term)])

    def _add(self, role: str, identifier: str, names: list[str]) -> None:
        for name in (identifier, *names):
            self._ids[role].setdefault(name.strip(), set()).add(identifier)

    def resolve(self, role: str, name: str) -> str | None:
        if name == NONE:
            return None
        fallbacks = {"obj": ("class", "subj"), "class": ("obj", "subj")}.get(role, ())
        found = next((self._ids[r][name] for r in (role, *fallbacks) if name in self._ids[r]), set())
        if not found:
            raise ValueError(f"the KB has no {role} called {name}. Use its label or IRI, or {NONE} for no entry")
        if len(found) > 1 and name not in found:
            raise ValueError(f"{len(found)} entries are called {name}. Use the IRI, such as {min(found)}")
        return name if name in found else min(found)


def _masked(text: str) -> str:
    """The same length, with escapes blanked out, so that no pattern takes them for syntax."""
    return _ESCAPE.sub("**", text)


def _split(separator: re.Pattern[str], text: str) -> list[str]:
    edges = [0, *(edge for match in separator.finditer(_masked(text)) for edge in match.span()), len(text)]
    return [text[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _plain(text: str) -> str:
    if _STRAY.search(_masked(text)):
        raise ValueError(r"a mark is not of the form [words](role:entry) in half-width signs. Write a bracket as \[")
    return _ESCAPE.sub(r"\1", text)


def _answers(text: str) -> tuple[str, ...]:
    if text in _NO_ANSWER:
        return ()
    answers = tuple(_ESCAPE.sub(r"\1", answer) for answer in _split(_BAR, text))
    if not all(answers):
        raise ValueError(f"an answer is empty. Write => {NONE} when there should be none, or leave out the arrow")
    return answers


def _parse(line: str, kind: str, entries: _Entries) -> Example:
    question, *answers = _split(_ARROW, line)
    if len(answers) > 1:
        raise ValueError(r"the line has more than one =>. Write one that is plain text as \=>")
    text, marks, position = "", [], 0
    for match in _MARK.finditer(_masked(question)):
        text += _plain(question[position : match.start()])
        words, role, name = (question[slice(*match.span(group))] for group in (1, 2, 3))
        words, name = _plain(words), _ESCAPE.sub(r"\1", name)
        if role not in ROLES:
            raise ValueError(f"{role} is no role. Use one of {', '.join(ROLES)}")
        if not any(map(str.isprintable, normalize(words).strip())):
            raise ValueError("a mark holds no words. Put the words inside the brackets")
        marks.append(Mark(len(text), len(text) + len(words), role, entries.resolve(role, (name or words).strip())))
        text, position = text + words, match.end()
    text += _plain(question[position:])
    check_question(text)
    return Example(text, kind, tuple(marks), _answers(answers[0]) if answers else None)


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    lines = enumerate(re.split(r"\r\n?|\n", read_text(path)), 1)
    return ((number, line.strip()) for number, line in lines if line.strip())


def read_corpus(path: Path, graph: Graph) -> list[Example]:
    entries, kind = _Entries(graph), ""
    examples, errors = [], []
    for number, line in numbered_lines(path):
        if line.startswith(("##", "＃＃")):
            kind = line.lstrip("#＃").strip()
        elif not line.startswith(("#", "＃")):
            try:
                examples.append(_parse(line, kind, entries))
            except (ValueError, ZsnluError) as error:
                errors.append(f"{path}:{number}: {error}")
    if errors:
        more = [f"and {len(errors) - _MOST_ERRORS} more bad lines"] if len(errors) > _MOST_ERRORS else []
        raise ZsnluError("\n".join(errors[:_MOST_ERRORS] + more))
    return examples
