"""Make a JSON-LD document safe to parse offline."""

import json
import re

from zsnlu.errors import ZsnluError
from zsnlu.kb.rdf.nesting import check_brackets
from zsnlu.storage import decode

DEEPEST = 128
_CONTEXT = re.compile(r'"@context"\s*:\s*')
_LANGUAGE = re.compile(r'"@language"\s*:\s*"[\w-]*[A-Z_][\w-]*"')
_SCHEMA_ORG = re.compile(r"https?://(?:www\.)?schema\.org(?:/|/docs/jsonldcontext\.json(?:ld)?)?")
_SCHEMA_ORG_CONTEXT = {"@vocab": "http://schema.org/", "schema": "http://schema.org/", "id": "@id", "type": "@type"}


def _offline(context: object) -> object:
    if isinstance(context, list):
        return [_offline(part) for part in context]
    if isinstance(context, str) and not _SCHEMA_ORG.fullmatch(context):
        raise LookupError(context)
    return _SCHEMA_ORG_CONTEXT if isinstance(context, str) else context


def _with_offline_contexts(text: str, source: object) -> str:
    """Rewrite the contexts in place, so that every other line keeps its number."""
    pieces, done, decoder = [], 0, json.JSONDecoder()
    while match := _CONTEXT.search(text, done):
        try:
            context, end = decoder.raw_decode(text, match.end())
            pieces += [
                text[done : match.end()],
                json.dumps(_offline(context)),
                "\n" * text.count("\n", match.end(), end),
            ]
        except json.JSONDecodeError as error:
            raise ZsnluError(f"{source}, line {error.lineno}: {error.msg}. Correct the JSON.") from error
        except LookupError as error:
            line = text.count("\n", 0, match.end()) + 1
            raise ZsnluError(
                f"{source}, line {line}: the @context {error.args[0]!r:.200} lies outside the file, and zsnlu fetches "
                "nothing. Paste the context into the file."
            ) from None
        done = end
    return "".join([*pieces, text[done:]])


def prepare_jsonld(data: bytes, source: object) -> bytes:
    text = decode(data, source)
    check_brackets(text.encode(), source, DEEPEST)
    text = _LANGUAGE.sub(lambda match: match[0].lower().replace("_", "-"), text)
    return _with_offline_contexts(text, source).encode()
