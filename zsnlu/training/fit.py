"""Train a whole model: the cascade, then the parser on what a cascade that has not seen a domain says of it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from threadpoolctl import threadpool_limits

from zsnlu.kb.compile import read_kb
from zsnlu.kb.index.catalogue import Index, compile_index
from zsnlu.kb.read import read_files
from zsnlu.language import Language
from zsnlu.method import Method
from zsnlu.model import Model
from zsnlu.storage import read_text
from zsnlu.training.cascade import fit_cascade
from zsnlu.training.courses import MANY_KBS, make_courses
from zsnlu.training.domains import Domain, Source, read_questions
from zsnlu.training.language import build_language
from zsnlu.training.parser import adapt_parser, fit_parser
from zsnlu.training.workers import on_all_cores
from zsnlu.vectors.domain import DomainVectors
from zsnlu.vectors.word2vec import read_word2vec


def load_domains(sources: Sequence[Source], language: Language, name_column: str | None = None) -> list[Domain]:
    compiled = on_all_cores(
        lambda source: compile_index(read_files(source.kb_files, name_column), language),
        sources,
        "reading domains",
        len(sources) > MANY_KBS,
    )
    indexes = map(partial(Index, language=language), compiled)
    return [Domain(s.name, index, *read_questions(s, index.graph)) for s, index in zip(sources, indexes, strict=True)]


def train(
    sources: Sequence[Source],
    method: Method,
    seed: int = 0,
    word_vectors: Path | None = None,
    domain_vectors: str | None = None,
    name_column: str | None = None,
    new_parser: bool = False,
) -> Model:
    """Unless it is to be new, the parser is the bundled one, nudged by the user's own questions."""
    own = [source for source in sources if not source.bundled]
    for source in own:  # report bad lines before any long work
        read_questions(source, read_kb(source.kb_files, name_column))
    with threadpool_limits(1):  # sums then come in one order, whatever the number of cores
        language = build_language(method.tuned, read_word2vec(word_vectors) if word_vectors else None, seed)
        vectors = DomainVectors.load(language.encoder.table, domain_vectors)
        domains = load_domains(sources, language, name_column)
        model, unseen = fit_cascade(domains, method, seed, vectors)
        taught = [pair for pair in zip(sources, domains, strict=True) if new_parser or pair[0] in own]
        courses = make_courses(taught, unseen, vectors, seed, name_column)
        parser = fit_parser(courses) if new_parser else adapt_parser(courses, model.parser)
    recipe = {
        "seed": seed,
        "new_parser": new_parser,
        "name_column": name_column,
        "word_vectors": word_vectors and word_vectors.name,
        "domain_vectors": domain_vectors and Path(domain_vectors).name,
        "corpora": {source.name: {path.name: read_text(path) for path in source.corpus_files} for source in own},
    }
    return replace(model, parser=parser, recipe=recipe)
