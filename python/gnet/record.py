"""Results as the library describes them.

The library names each field once, for JSON and for Python alike. A subclass of Record only declares their types,
which may be dataclasses, lists and dicts of them, and tables:

    class Result(Record):
        time: float
        stuck: list[Stuck]
"""

from __future__ import annotations

import json
import math
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Any, TypeAlias, cast, get_args, get_origin, get_type_hints

import numpy as np

from gnet._c import C, call, decode, ffi, lib
from gnet.table import Array, Labels, Table, array

Fields: TypeAlias = dict[str, Any]
Plain: TypeAlias = Any  # What JSON holds, or a Table.

_TABLE = "\x01table"  # Marks where one stands: see native/result.c.


def described(describe: Callable[..., object], *arguments: C) -> Fields:
    """What one of the library's `_describe` functions tells its last argument, the sink."""
    description = ffi.new("gnpy_description *")

    def with_table(members: Fields) -> Plain:
        return _table(description.cells, members) if _TABLE in members else members

    if not (sink := lib.gnpy_result_create()):
        raise MemoryError
    try:
        describe(*arguments, sink)
        call(lib.gnpy_result_read, sink, description)
        document: Fields = json.loads(decode(description.json), object_hook=with_table if description.tables else None)
    finally:
        lib.gnpy_result_destroy(sink)
    return document


def _table(cells: C, members: Fields) -> Table:
    kinds, rows = members[_TABLE], members["rows"]
    columns = array(cells + members["first"], rows * len(kinds)).reshape(len(kinds), rows)
    return Table({name: _column(own, kinds[name], members["texts"]) for name, own in zip(kinds, columns, strict=True)})


def _column(cells: Array, kind: int, texts: list[str]) -> Array:
    """A count or a text that a row lacks is None."""
    if kind == lib.GN_ITEM_NUMBER:
        return cells
    lacking = np.isnan(cells)
    counts = np.where(lacking, -1, cells).astype(np.int64)
    if kind == lib.GN_ITEM_TEXT:
        return Labels(counts, texts).spelt
    return np.where(lacking, np.array(None), counts) if lacking.any() else counts


class Record:
    """The fields of a command's `--json`, as attributes. Where JSON has null for a number, this has NaN or infinity.

    A long member may be given as a function, which is called when it is first needed.
    """

    def __init__(self, members: Fields) -> None:
        self._members = members

    def to_dict(self) -> dict[str, Any]:
        """The JSON document itself."""
        return {name: _as_json(self._member(name)) for name in self._members}

    def _member(self, name: str) -> Plain:
        if callable(value := self._members.get(name)):
            self._members[name] = value = value()
        return value

    if not TYPE_CHECKING:  # So that a checker knows only the declared fields.

        def __getattr__(self, name: str) -> object:
            types = _declared(type(self))
            if name.startswith("_") or (name not in types and name not in self._members):
                return object.__getattribute__(self, name)  # Raises, in a property's own words if there is one.
            vars(self)[name] = value = _as_declared(types.get(name), self._member(name))
            return value

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *_declared(cast(type, type(self))), *self._members})

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash(json.dumps(self.to_dict()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={getattr(self, name)!r}' for name in self._members)})"


@cache
def _declared(record: type) -> dict[str, Any]:
    return get_type_hints(record)


def _as_declared(kind: Plain, value: Plain) -> object:
    """A field that was left out is None if it may be, and otherwise empty."""
    if isinstance(kind, UnionType):
        kinds = [one for one in get_args(kind) if one is not NoneType]
        return value if value is None or len(kinds) > 1 else _as_declared(kinds[0], value)
    container: object = get_origin(kind)
    if container is list:
        return [_as_declared(get_args(kind)[0], item) for item in value or ()]
    if container is dict:
        return {name: _as_declared(get_args(kind)[1], item) for name, item in (value or {}).items()}
    if kind is float:
        return math.nan if value is None else float(value)
    if kind is Table and not isinstance(value, Table):
        return Table.of_rows(value or [])
    if isinstance(kind, type) and issubclass(kind, Record):
        return kind(value)
    if isinstance(kind, type) and is_dataclass(kind):
        types = _declared(cast(type, kind))
        return kind(**{f.name: _as_declared(types[f.name], value.get(f.name)) for f in fields(kind)})
    return value


def _as_json(value: Plain) -> Plain:
    if isinstance(value, Table):
        rows = zip(*(value[name].tolist() for name in value.columns), strict=True)
        cells = (zip(value.columns, row, strict=True) for row in rows)
        return [{name: _as_json(cell) for name, cell in row if cell is not None} for row in cells]
    if isinstance(value, np.ndarray):
        return value.tolist()
    if isinstance(value, dict):
        return {name: _as_json(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_as_json(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
