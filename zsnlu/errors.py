"""Errors that are shown to the user as they are."""

from importlib.util import find_spec


class ZsnluError(Exception):
    """Input that cannot be used. The message names the cause and the remedy."""


class UsageError(ZsnluError):
    """A wrong call."""


class EndpointError(ZsnluError):
    """A SPARQL endpoint that is down, or whose replies cannot be used."""


def require(module: str, extra: str) -> None:
    if find_spec(module) is None:
        raise ZsnluError(
            f"this needs {module}, which comes with the extra zsnlu[{extra}]. "
            f'In a clone of zsnlu, run: pip install ".[{extra}]"'
        )
