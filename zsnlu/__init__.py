"""Zero-shot understanding of Japanese questions on any knowledge base.

nlu = zsnlu.load("sightseeing.ttl")
nlu.ask("博物館はいくら?").message
"""

from typing import TYPE_CHECKING

from zsnlu.errors import EndpointError, ZsnluError
from zsnlu.version import __version__

if TYPE_CHECKING:
    from zsnlu.api import NLU, load
    from zsnlu.results import Answer, Context, Entry, Mapping, Span, Triple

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

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """The rest is imported on first use, so that the command is ready for Ctrl-C before the slow imports."""
        if name not in __all__:
            raise AttributeError(f"module 'zsnlu' has no attribute {name!r}")
        from zsnlu import api, results

        return getattr(api if name in ("NLU", "load") else results, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
