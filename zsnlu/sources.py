"""From what a user gives as a KB to its compiled index."""

import logging
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeGuard

from zsnlu.errors import UsageError
from zsnlu.kb.arrays import Compiled
from zsnlu.kb.index.cache import cached
from zsnlu.kb.index.catalogue import compile_index
from zsnlu.model import Model
from zsnlu.paths import SAMPLE_KBS
from zsnlu.settings import Settings
from zsnlu.settings.matching import UNTITLED, Matcher
from zsnlu.settings.rules import Topic

if TYPE_CHECKING:
    import pandas
    import rdflib
    from pyoxigraph import Quad

    from zsnlu.kb.endpoint.client import Endpoint

StrPath = str | os.PathLike[str]
KB: TypeAlias = "StrPath | Iterable[StrPath] | rdflib.Graph | pandas.DataFrame | dict[str, pandas.DataFrame]"
_SLOW_TO_CHECKSUM = 512 << 20  # a larger file is held to its limits before the cache reads all of it


def find_kb(given: StrPath) -> Path:
    """The file, or the bundled sample of that bare name when there is no such file."""
    path = Path(given)
    sample = SAMPLE_KBS / (path.name if path.suffix else f"{path.name}.ttl")
    if path.exists() or os.fspath(given) != path.name or not sample.is_file():
        return path
    logging.getLogger("zsnlu").warning("there is no %s here, so the bundled sample is used", path)
    return sample


def _is_graph(kb: object) -> "TypeGuard[rdflib.Graph]":
    return hasattr(kb, "triples")  # isinstance would have to import rdflib, which is slow


def _frames(kb: object) -> dict[str, Any]:
    """The DataFrames by name, if that is what `kb` is. Their class is not imported, as pandas may be absent."""
    if not isinstance(kb, dict):
        return {"": kb} if hasattr(kb, "itertuples") else {}
    if not kb or not all(hasattr(frame, "itertuples") for frame in kb.values()):
        raise UsageError('a dict must give a pandas DataFrame for each table, as in {"商品": frame}.')
    return {str(title): frame for title, frame in kb.items()}


def _paths(kb: object) -> list[Path]:
    given: list[Any] = list(kb) if isinstance(kb, Iterable) and not isinstance(kb, str | bytes) else [kb]
    if wrong := [type(path).__name__ for path in given if not isinstance(path, str | os.PathLike)]:
        raise UsageError(f"a KB cannot be read from {wrong[0]}. Give paths, an rdflib.Graph or DataFrames.")
    return list(map(find_kb, given))


def _build(quads: Iterable["Quad"], model: Model, matcher: Matcher) -> Compiled:
    from zsnlu.kb.progress import ticking

    with ticking("Compiling the KB"):
        return compile_index(quads, model.language, matcher)


def compile_kb(kb: "KB | None", model: Model, name_column: str | None, settings: Settings) -> Compiled:
    matcher = Matcher(settings)
    if frames := _frames(kb):
        from zsnlu.kb.read import read_frames

        return _build(read_frames(frames, name_column, matcher), model, matcher)
    if _is_graph(kb):
        from zsnlu.kb.read import read_graph

        return _build(read_graph(kb, matcher), model, matcher)
    paths = _paths(kb)
    for path in paths:
        if path.is_file() and path.stat().st_size > _SLOW_TO_CHECKSUM:
            from zsnlu.kb.read import check_file

            check_file(path)

    def build() -> Compiled:
        from zsnlu.kb.read import read_files  # a cached KB needs no reader

        return _build(read_files(paths, name_column, matcher), model, matcher)

    logs = [log for path in paths if (log := Path(f"{path}-wal")).is_file()]  # a database's latest changes
    hides = any(rule.topic == Topic.HIDE for rule in settings.rules)
    return (
        cached([*paths, *logs], [model.digest, name_column, settings.rules], build, hides) if model.digest else build()
    )


def harvest(url: str, model: Model, settings: Settings, refresh: bool) -> tuple[Compiled, "Endpoint"]:
    from zsnlu.kb.endpoint.catalogue import Endpoint, catalogue

    endpoint, matcher = Endpoint(url), Matcher(settings)
    matcher.graph_titles.append(UNTITLED)
    names = [rule.target for rule in settings.rules if rule.topic == Topic.NAME]
    depends_on = [model.digest, settings.rules] if model.digest else None
    return catalogue(endpoint, depends_on, names, lambda quads: _build(quads, model, matcher), refresh), endpoint
