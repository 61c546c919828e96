"""Columns of NumPy arrays, for whatever has many rows."""

from __future__ import annotations

import html
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gnet._c import C, decode, enum_values, ffi, field_types

if TYPE_CHECKING:
    import pandas as pd

Array: TypeAlias = NDArray[Any]

ROWS_SHOWN = 20


@dataclass(frozen=True)
class Labels:
    """A column of text, as indices into distinct names. The index -1 stands for none."""

    codes: Array
    names: Sequence[str]

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def spelt(self) -> Array:
        return np.array([*self.names, None], dtype=object).take(self.codes)


class Table:
    """Each column is a NumPy array: `table.time` or `table["time"]`. `len` counts the rows."""

    def __init__(self, columns: Mapping[str, Array | Labels]) -> None:
        self._columns = dict(columns)

    @classmethod
    def of_rows(cls, rows: Sequence[Mapping[str, object]]) -> Table:
        """From a mapping for each row. A cell that is left out is None."""
        columns = {name: [row.get(name) for row in rows] for name in dict.fromkeys(chain.from_iterable(rows))}
        return cls({name: _column(cells) for name, cells in columns.items()})

    @property
    def columns(self) -> list[str]:
        return list(self._columns)

    def __len__(self) -> int:
        return len(next(iter(self._columns.values()), ()))

    def __contains__(self, name: str) -> bool:
        return name in self._columns

    def __getitem__(self, name: str) -> Array:
        if name not in self._columns:
            raise KeyError(f"there is no column {name!r}, only {', '.join(self._columns)}")
        column = self._columns[name]
        return column.spelt if isinstance(column, Labels) else column

    def __getattr__(self, name: str) -> Array:
        if name not in vars(self).get("_columns", ()):
            raise AttributeError(f"there is no column {name!r}")
        return self[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._columns]

    def __repr__(self) -> str:
        return f"<Table of {len(self)} rows: {', '.join(self._columns)}>"

    def _repr_html_(self) -> str:
        def line(tag: str, cells: Iterable[object]) -> str:
            return "<tr>" + "".join(f"<{tag}>{html.escape(_spell(cell))}</{tag}>" for cell in cells) + "</tr>"

        heads = Table({name: _head(column) for name, column in self._columns.items()})
        rows = "".join(line("td", row) for row in zip(*(heads[name] for name in heads.columns), strict=True))
        rest = f"<p>The first {ROWS_SHOWN} of {len(self)} rows.</p>" if len(self) > ROWS_SHOWN else ""
        return f"<table><thead>{line('th', self._columns)}</thead><tbody>{rows}</tbody></table>{rest}"

    def to_pandas(self) -> pd.DataFrame:
        """Names that repeat become categories."""
        import pandas as pd

        return pd.DataFrame(
            {
                name: pd.Categorical.from_codes(column.codes, pd.Index(column.names))
                if isinstance(column, Labels)
                else column
                for name, column in self._columns.items()
            }
        )


def _column(cells: list[object]) -> Array:
    if set(map(type, cells)) <= {int, float, bool}:
        return np.array(cells)
    return np.fromiter(cells, dtype=object, count=len(cells))


def _head(column: Array | Labels) -> Array | Labels:
    return Labels(column.codes[:ROWS_SHOWN], column.names) if isinstance(column, Labels) else column[:ROWS_SHOWN]


def _spell(cell: object) -> str:
    return "" if cell is None else f"{cell:.10g}" if isinstance(cell, float) else str(cell)


def array(pointer: C, count: int) -> Array:
    """A copy of an array of numbers."""
    item = ffi.typeof(pointer).item
    return np.frombuffer(ffi.buffer(pointer, count * ffi.sizeof(item)), _dtype(item)).copy()


def columns_of(structs: C, count: int) -> dict[str, Array | Labels]:
    """Copies the numbers, texts and enums in an array of structs."""
    struct = ffi.typeof(structs).item
    columns: dict[str, Array | Labels] = {}
    for name, ctype in field_types(struct).items():
        if ctype.cname == "char *":
            texts = (getattr(structs[i], name) for i in range(count))
            columns[name] = np.array([decode(text) if text else None for text in texts], dtype=object)
        elif ctype.kind == "enum":
            columns[name] = Labels(field_of(structs, count, name), list(enum_values(ctype)))
        elif ctype.kind == "primitive":
            columns[name] = field_of(structs, count, name)
    return columns


def field_of(structs: C, count: int, name: str) -> Array:
    """Copies one field of every struct. A field that is an array gives a second dimension."""
    struct = ffi.typeof(structs).item
    size = ffi.sizeof(struct)
    formats = [_dtype(field_types(struct)[name])]
    layout = np.dtype({"names": [name], "formats": formats, "offsets": [ffi.offsetof(struct, name)], "itemsize": size})
    return np.frombuffer(ffi.buffer(structs, count * size), layout)[name].copy()


def _dtype(ctype: C) -> np.dtype[Any]:
    if ctype.kind == "array":
        return np.dtype((_dtype(ctype.item), (ctype.length,)))
    if ctype.cname in ("double", "_Bool"):
        return np.dtype(float if ctype.cname == "double" else bool)
    is_signed = int(ffi.cast(ctype, -1)) < 0
    return np.dtype(f"{'i' if is_signed else 'u'}{ffi.sizeof(ctype)}")
