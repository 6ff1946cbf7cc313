"""Zero-shot understanding of Japanese questions on any knowledge base.

nlu = zsnlu.load("sightseeing.ttl")
nlu.ask("博物館はいくら?").message
"""

from zsnlu.api import NLU, load
from zsnlu.errors import EndpointError, ZsnluError
from zsnlu.results import Answer, Context, Entry, Mapping, Span, Triple
from zsnlu.version import __version__

__all__ = [
    "NLU",
    "Answer",
    "Context",
    "EndpointError",
    "Entry",
    "Mapping",
    "Span",
    "Triple",
    "ZsnluError",
    "__version__",
    "load",
]
