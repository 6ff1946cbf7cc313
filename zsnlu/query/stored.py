"""Programs as JSON, for a conversation's context, and as one line for `--explain`."""

import json
import math
from dataclasses import fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

from zsnlu.kb.schema.columns import Column, Table
from zsnlu.query import operators
from zsnlu.query.program import Program
from zsnlu.store.local import Store
from zsnlu.text.days import Day

LONGEST = 20_000
_CLASSES = {name: getattr(operators, name) for name in operators.__all__} | {"Day": Day}
_hints = cache(get_type_hints)


def _name(store: Store, part: Column | Table) -> str:
    """By IRIs, not by numbers, so that a context outlives a change to the data."""
    if isinstance(part, Table):
        return " ".join(map(store.graph.text, part.classes[:1]))
    table = "" if part.table is None else _name(store, store.schema.tables[part.table])
    return table + " " + ("" if part.predicate is None else store.graph.predicates[part.predicate].id)


def _encode(store: Store, part: Any) -> Any:
    if isinstance(part, Column) and part.parts:
        return _encode(store, part.parts)
    if isinstance(part, Column | Table):
        return _name(store, part)
    if is_dataclass(part):
        return [type(part).__name__, *(_encode(store, getattr(part, field.name)) for field in fields(part))]
    return [_encode(store, item) for item in part] if isinstance(part, tuple) else part


def dump(store: Store, program: Program) -> str:
    text = json.dumps(_encode(store, program), ensure_ascii=False, separators=(",", ":"))
    return text if len(text) <= LONGEST else ""


def _decode(store: Store, hint: Any, data: Any) -> Any:
    """Raises ValueError, TypeError or LookupError unless the data is of the hinted type."""
    origin, options = get_origin(hint), get_args(hint)
    if origin is UnionType:
        return None if data is None and NoneType in options else _decode(store, options[0], data)
    if origin is tuple:
        return tuple(_decode(store, options[0], item) for item in data)
    if hint is Column and isinstance(data, list):
        return store.joined(*(_decode(store, Column, part) for part in data))
    if hint in (Column, Table):
        return {_name(store, part): part for part in (store.schema.columns if hint is Column else store.schema.tables)}[
            data
        ]
    if is_dataclass(hint) and issubclass(found := _CLASSES[data[0]], hint):  # type: ignore[arg-type]
        hints = (_hints(found)[field.name] for field in fields(found))
        return found(*(_decode(store, *pair) for pair in zip(hints, data[1:], strict=True)))
    fits = data in options if origin is Literal else type(data) is hint or (hint is float and type(data) is int)
    if fits and (isinstance(data, str) or not math.isnan(data)):
        return data
    raise ValueError(f"{data!r} is no {hint}")


def load(store: Store, text: str) -> Program | None:
    """None for one that this KB cannot run, as when a column has gone since."""
    try:
        program = _decode(store, Program, json.loads(text)) if len(text) <= LONGEST else None
        return program if program and store.run(program) else None
    except (ValueError, TypeError, LookupError, ArithmeticError, AttributeError, RecursionError):
        return None


def shown(part: Any) -> str:
    if isinstance(part, Column):
        return part.label or "name"
    if isinstance(part, Table):
        return next(iter(part.names), "things")
    if is_dataclass(part):
        given = (getattr(part, field.name) for field in fields(part) if getattr(part, field.name) != field.default)
        return f"{type(part).__name__}({', '.join(filter(None, map(shown, given)))})"
    if isinstance(part, tuple):
        return ", ".join(map(shown, part))
    return f"{part:g}" if isinstance(part, float) else str(part)
