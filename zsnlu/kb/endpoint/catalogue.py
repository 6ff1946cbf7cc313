"""An endpoint's compiled catalogue, from the cache while that is fresh."""

import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from zsnlu.errors import EndpointError, ZsnluError
from zsnlu.kb.arrays import Compiled
from zsnlu.kb.endpoint.client import Endpoint
from zsnlu.kb.endpoint.harvest import Harvest
from zsnlu.kb.graph import Graph
from zsnlu.kb.index.cache import digest, drop_others, index_path, keep, open_index
from zsnlu.kb.patterns import in_any_graph, iri, values
from zsnlu.kb.vocabulary import IRI

if TYPE_CHECKING:
    from pyoxigraph import Quad

FRESH_SECONDS = 24 * 3600
_WITNESSES = 20


def is_old(compiled: Compiled) -> bool:
    return not 0 <= time.time() - compiled[1]["harvested"] < FRESH_SECONDS


def _is_its_graph(compiled: Compiled, endpoint: Endpoint) -> bool:
    """Whether most of a few things are still there. This also finds out that the endpoint is down."""
    graph = Graph(*compiled)
    spread = graph.facts[:: len(graph.facts) // _WITNESSES + 1, 0].tolist()
    things = sorted({graph.text(thing) for thing in spread if graph.form(thing) == IRI})
    triple = in_any_graph("?s ?p ?o", "?g") if graph.named_graphs else "?s ?p ?o"
    return 2 * len(endpoint.select("?s", f"{values('?s', map(iri, things))} {triple}")) >= len(things)


@contextmanager
def _alone(folder: Path) -> Iterator[None]:
    """Of several workers, one harvests and the others then find its index."""
    with ExitStack() as stack:
        with suppress(OSError):
            folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder.with_suffix(".lock")))
        yield


def catalogue(
    endpoint: Endpoint,
    settings: object,
    given_names: list[str],
    build: Callable[[Iterable["Quad"]], Compiled],
    refresh: bool,
) -> Compiled:
    """`settings` is all else that the index depends on; None keeps it out of the cache."""
    family = digest([endpoint.url, endpoint.authorization])  # another login may be shown other facts
    path, started = index_path(family, [settings]), time.time()
    pages = path.with_name(f"{family}.pages")
    with _alone(pages):
        found = open_index(path) if settings else None
        is_wanted = found and (found[1]["harvested"] >= started if refresh else not is_old(found))
        if found and is_wanted and _is_its_graph(found, endpoint):
            return found
        from zsnlu.kb.rdf.parse import parse_ntriples

        with suppress(OSError):
            if started - min(page.stat().st_mtime for page in (pages, *pages.iterdir())) > FRESH_SECONDS:
                shutil.rmtree(pages)
        endpoint.query("SELECT ?s WHERE { ?s ?p ?o } LIMIT 1")  # a harvest would wait long for a dead server
        harvest = Harvest(endpoint, pages, given_names)
        try:
            arrays, notes = build(parse_ntriples(harvest.ntriples()))
        except ZsnluError as error:
            if type(error) is not EndpointError:  # going on from these pages would fail again
                shutil.rmtree(pages, ignore_errors=True)
            raise
        notes |= {"harvested": time.time(), "sampled": harvest.sampled, "named_graphs": harvest.named_graphs}
        shutil.rmtree(pages, ignore_errors=True)  # they hold the hidden columns too
        if notes["hidden"]:
            drop_others(path)
        return keep(path, (arrays, notes), anew=True) if settings else (arrays, notes)
