"""Training domains: a KB and questions about it, with marks (*.txt) or with answers alone (*.jsonl)."""

from dataclasses import dataclass
from pathlib import Path

from zsnlu.errors import ZsnluError
from zsnlu.evaluation.corpus import Example, read_corpus
from zsnlu.evaluation.gold import Gold, read_gold
from zsnlu.kb.graph import Graph
from zsnlu.kb.index.catalogue import Index, compile_index
from zsnlu.kb.read import is_kb_file, read_files
from zsnlu.language import Language
from zsnlu.paths import RESOURCES, SAMPLE_KBS, read_rows

CORPORA, SHEETS = RESOURCES / "corpora", RESOURCES / "sheets"
ALL, ANSWERED = "all", "questions.jsonl"


@dataclass(frozen=True)
class Source:
    name: str
    kb_files: list[Path]
    corpus_files: list[Path]

    @property
    def bundled(self) -> bool:
        return self.corpus_files[0].resolve().is_relative_to(RESOURCES.resolve())


@dataclass(frozen=True)
class Domain:
    name: str
    index: Index
    examples: list[Example]
    questions: tuple[Gold, ...] = ()


def bundled_names() -> list[str]:
    return sorted(path.stem for path in CORPORA.glob("*.txt"))


def held_out_names() -> list[str]:
    """Bundled domains that the default model never sees, so that tests can measure it."""
    return [name for (name,) in read_rows(RESOURCES / "held-out.txt")]


def bundled_source(name: str) -> Source:
    return Source(name, [SAMPLE_KBS / f"{name}.ttl"], [CORPORA / f"{name}.txt"])


def folder_source(folder: Path) -> Source:
    files = sorted(path for path in folder.iterdir() if path.name[0] not in ".~") if folder.is_dir() else []
    corpus_files = [path for path in files if path.suffix.lower() == ".txt" or path.name == ANSWERED]
    kb_files = [path for path in files if is_kb_file(path) and path not in corpus_files]
    return Source(folder.resolve().name, kb_files, corpus_files)


def find_sources(given: str) -> list[Source]:
    """A user's folder, a bundled domain, or `all`: every bundled domain and sheet that is not held out."""
    folder = Path(given)
    if (own := folder_source(folder)).kb_files and own.corpus_files:
        return [own]
    if given == ALL:
        domains = [bundled_source(name) for name in bundled_names() if name not in held_out_names()]
        return domains + [folder_source(path.parent) for path in sorted(SHEETS.glob(f"*/{ANSWERED}"))]
    if given in bundled_names():
        return [bundled_source(given)]
    if folder.is_dir():
        raise ZsnluError(
            f"{folder} needs both a KB file (such as kb.ttl) and annotated questions (*.txt or {ANSWERED}). Add them."
        )
    raise ZsnluError(f"{given} is neither a folder nor a bundled domain. Choose from: {', '.join(bundled_names())}.")


def read_questions(source: Source, graph: Graph) -> tuple[list[Example], tuple[Gold, ...]]:
    marked = [path for path in source.corpus_files if path.name != ANSWERED]
    examples = [example for path in marked for example in read_corpus(path, graph)]
    questions = tuple(gold for path in source.corpus_files if path not in marked for gold in read_gold(path, graph))
    if not examples and not questions:
        raise ZsnluError(f"{source.corpus_files[0]} holds no question. Add some, one a line.")
    return examples, questions


def load_domain(source: Source, language: Language, name_column: str | None = None) -> Domain:
    index = Index(compile_index(read_files(source.kb_files, name_column), language), language)
    return Domain(source.name, index, *read_questions(source, index.graph))
