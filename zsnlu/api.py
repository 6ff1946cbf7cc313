"""The Python interface."""

import logging
import os
from dataclasses import replace
from datetime import datetime
from functools import partial
from numbers import Real
from pathlib import Path
from types import UnionType
from typing import TYPE_CHECKING, Any, NoReturn

from zsnlu.answer.dialogue import DEFAULT_THRESHOLD, Responder
from zsnlu.errors import UsageError
from zsnlu.kb.index.catalogue import Index
from zsnlu.mapping import to_mapping
from zsnlu.model import Model
from zsnlu.paths import DEFAULT_MODEL
from zsnlu.pipeline import understand
from zsnlu.query.voice import say
from zsnlu.ranker.reading import Reading
from zsnlu.results import Answer, Context, Mapping
from zsnlu.settings import NO_SETTINGS, Settings, read_settings
from zsnlu.settings.matching import word_unmatched
from zsnlu.sources import KB, StrPath, compile_kb, harvest
from zsnlu.store.local import Store
from zsnlu.text.clock import in_japan
from zsnlu.vectors.domain import DomainVectors

if TYPE_CHECKING:
    from zsnlu.kb.endpoint.client import Endpoint


def _probability(threshold: float) -> float:
    if not (isinstance(threshold, Real) and 0 <= float(threshold) <= 1):
        raise UsageError(f"the threshold is {threshold!r}. Give a probability between 0 and 1.")
    return threshold


class NLU:
    """A model pointed at a KB. It keeps no state between questions, and threads may share it."""

    def __init__(
        self,
        model: Model,
        index: Index,
        domain: DomainVectors | None = None,
        threshold: float = DEFAULT_THRESHOLD,
        settings: Settings = NO_SETTINGS,
        endpoint: "Endpoint | None" = None,
    ) -> None:
        self.model, self.index, self.threshold = model, index, _probability(threshold)
        self.settings = settings
        self._domain = domain or DomainVectors(model.language.encoder.table)
        store, runners = Store(index), None
        if endpoint:
            from zsnlu.remote.runner import Runner, Source

            runners = partial(Runner, Source(endpoint, store))
        self._responder = Responder(store, model.parser, runners)

    def __reduce__(self) -> NoReturn:
        raise UsageError(
            "a loaded KB cannot be sent to another process. Call zsnlu.load there: the cache makes it quick."
        )

    def _read(self, text: str) -> Reading:
        return understand(text, self.model, self.index, self._domain)

    def map(self, text: str, *, explain: bool = False) -> Mapping:
        """Which words stand for which entries of the KB."""
        return to_mapping(self._read(text), self.model if explain else None)

    def ask(
        self,
        text: str,
        context: Context | dict[str, Any] | None = None,
        *,
        now: datetime | None = None,
        threshold: float | None = None,
        explain: bool = False,
    ) -> Answer:
        """The answer with its evidence. For a follow-up, pass the last answer's `context`.

        `now` is when the question is asked; without a zone it is Japan's time. `threshold` holds for this question.
        """
        if context is not None and not isinstance(context, Context):
            context = Context.from_dict(context)
        reading, threshold = self._read(text), self.threshold if threshold is None else _probability(threshold)
        mapping = to_mapping(reading, self.model if explain else None)
        answer = self._responder.respond(reading, mapping, context or Context(), in_japan(now), threshold, explain)
        if self.settings.fallback and answer.status == "unknown" and answer.message != say("thanks"):
            return replace(answer, message=answer.message + self.settings.fallback)
        return answer

    @property
    def unmatched_settings(self) -> list[str]:
        """A sentence on each entry of the settings that the data does not match."""
        return [word_unmatched(self.settings, self.settings.rules[number]) for number in self.index.unmatched]


def _check_types(**given: tuple[object, type | UnionType]) -> None:
    for name, (value, allowed) in given.items():
        if value is not None and not isinstance(value, allowed):
            raise UsageError(f"{name} cannot be {type(value).__name__}. See help(zsnlu.load) for what it takes.")


def load(
    kb: "KB | None" = None,
    *more: StrPath,
    endpoint: str | None = None,
    refresh: bool = False,
    settings: StrPath | None = None,
    model: StrPath | Model | None = None,
    name_column: str | None = None,
    domain_vectors: StrPath | None = None,
    threshold: float = DEFAULT_THRESHOLD,
) -> NLU:
    """Open a KB: RDF or table files, an `rdflib.Graph`, DataFrames, or the URL of a SPARQL `endpoint`.

    `refresh` harvests the endpoint's catalogue even if the cached one is fresh. `settings` is the path of the owner's
    TOML file, `model` that of a folder that `train` wrote, and `name_column` a header.
    """
    path = str | os.PathLike
    _check_types(
        endpoint=(endpoint, str), settings=(settings, path), model=(model, path | Model),
        name_column=(name_column, str), domain_vectors=(domain_vectors, path),
    )  # fmt: skip
    _probability(threshold)
    if (kb is None) == (endpoint is None) or (refresh and endpoint is None):
        raise UsageError("give either a KB or an endpoint. Only an endpoint can be refreshed.")
    if more:
        if not isinstance(kb, str | os.PathLike):
            raise UsageError("give the KB as one list, as separate paths, or as one graph, but not mixed.")
        kb = [kb, *more]
    given = read_settings(settings)
    if not isinstance(model, Model):
        model = Model.load(DEFAULT_MODEL if model is None else Path(model))
    domain = DomainVectors.load(model.language.encoder.table, domain_vectors)
    compiled, remote = (
        (compile_kb(kb, model, name_column, given), None)
        if endpoint is None
        else harvest(endpoint, model, given, refresh)
    )
    nlu = NLU(model, Index(compiled, model.language), domain, threshold, given, remote)
    for sentence in nlu.unmatched_settings:
        logging.getLogger("zsnlu").warning("%s", sentence)
    return nlu
