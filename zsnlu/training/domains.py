"""Training domains: a KB and annotated questions about it."""

from dataclasses import dataclass
from pathlib import Path

from zsnlu.errors import ZsnluError
from zsnlu.evaluation.corpus import Example, read_corpus
from zsnlu.kb.graph import Graph
from zsnlu.kb.index.catalogue import Index, compile_index
from zsnlu.kb.read import is_kb_file, read_files
from zsnlu.language import Language
from zsnlu.paths import RESOURCES, SAMPLE_KBS, read_rows

CORPORA = RESOURCES / "corpora"
ALL = "all"


@dataclass(frozen=True)
class Source:
    name: str
    kb_files: list[Path]
    corpus_files: list[Path]


@dataclass(frozen=True)
class Domain:
    name: str
    index: Index
    examples: list[Example]


def bundled_names() -> list[str]:
    return sorted(path.stem for path in CORPORA.glob("*.txt"))


def held_out_names() -> list[str]:
    """Bundled domains that the default model never sees, so that tests can measure it."""
    return [name for (name,) in read_rows(RESOURCES / "held-out.txt")]


def bundled_source(name: str) -> Source:
    return Source(name, [SAMPLE_KBS / f"{name}.ttl"], [CORPORA / f"{name}.txt"])


def find_sources(given: str) -> list[Source]:
    """A user's folder, a bundled domain, or `all`: every bundled domain that is not held out."""
    folder = Path(given)
    files = sorted(path for path in folder.iterdir() if path.name[0] not in ".~") if folder.is_dir() else []
    kb_files, corpus_files = list(filter(is_kb_file, files)), [path for path in files if path.suffix.lower() == ".txt"]
    if kb_files and corpus_files:
        return [Source(folder.resolve().name, kb_files, corpus_files)]
    if given == ALL:
        return [bundled_source(name) for name in bundled_names() if name not in held_out_names()]
    if given in bundled_names():
        return [bundled_source(given)]
    if folder.is_dir():
        raise ZsnluError(f"{folder} needs both a KB file (such as kb.ttl) and annotated questions (*.txt). Add them.")
    raise ZsnluError(f"{given} is neither a folder nor a bundled domain. Choose from: {', '.join(bundled_names())}.")


def read_examples(source: Source, graph: Graph) -> list[Example]:
    examples = [example for path in source.corpus_files for example in read_corpus(path, graph)]
    if not examples:
        raise ZsnluError(f"{source.corpus_files[0]} holds no question. Add some, one a line.")
    return examples


def load_domain(source: Source, language: Language, name_column: str | None = None) -> Domain:
    index = Index(compile_index(read_files(source.kb_files, name_column), language), language)
    return Domain(source.name, index, read_examples(source, index.graph))
