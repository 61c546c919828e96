"""Calling the library: errors, ownership, callbacks, and structs by the names of their fields."""

from __future__ import annotations

import os
import sys
import warnings
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from functools import cache
from itertools import count, islice, takewhile
from numbers import Integral
from typing import TYPE_CHECKING, Any, SupportsFloat, TypeAlias, TypeVar

from gnet import errors
from gnet._native import defer, take_deferred
from gnet._native import ffi as ffi
from gnet._native import lib as lib

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

C: TypeAlias = Any  # A pointer, struct, function or type of cffi's.
Path: TypeAlias = str | os.PathLike[str]
Setting: TypeAlias = str | SupportsFloat
Record = TypeVar("Record", bound="DataclassInstance")

_PACKAGE = os.path.dirname(__file__) + os.sep
MOST_PROBLEMS_SHOWN = 20

_EXCEPTIONS: dict[int, type[Exception]] = {
    lib.GN_ERR_ARGUMENT: errors.ArgumentError,
    lib.GN_ERR_MEMORY: MemoryError,
    lib.GN_ERR_FILE: errors.FileError,
    lib.GN_ERR_MODEL: errors.ModelError,
    lib.GN_ERR_RUN: errors.RunError,
    lib.GN_ERR_LIMIT: errors.LimitError,
}


def encode(text: Path | None) -> C:
    """A `const char *` for the length of a call."""
    if text is None:
        return ffi.NULL
    if b"\0" in (encoded := os.fspath(text).encode(errors="surrogateescape")):
        raise errors.ArgumentError("text cannot hold a null character")
    return encoded


def decode(text: C) -> str:
    return str(ffi.string(text), errors="replace")


def spell(value: Setting) -> str:
    """A value as it would stand on a command line."""
    if isinstance(value, str):
        return value
    return str(int(value)) if isinstance(value, Integral) else repr(float(value)).removesuffix(".0")


def names(name_at: Callable[[int], C]) -> list[str]:
    """From a function that gives NULL past the last."""
    return [decode(name) for name in takewhile(bool, map(name_at, count()))]


def call(function: C, *arguments: C) -> None:
    """Calls a function whose last parameter is the error. What a callback raised meanwhile comes first."""
    error = ffi.new("gn_error *")
    try:
        status = function(*arguments, error)
    finally:
        deferred = take_deferred()
    if deferred is not None:
        raise deferred
    if status != lib.GN_OK:
        raise _EXCEPTIONS[status](decode(error.message))


def fetch(function: C, *arguments: C) -> C:
    """Calls a function whose last parameters are its result and the error."""
    out = ffi.new(ffi.typeof(function).args[-2])
    call(function, *arguments, out)
    return out[0]


def own(pointer: C, destroy: C, *needs: object) -> C:
    """Destroys the object when `pointer` is dropped, and only then lets go of `needs`.

    Unlike ffi.gc, this keeps that order in a cycle of garbage too.
    """
    if not pointer:
        raise MemoryError
    alias = ffi.cast(ffi.typeof(pointer), pointer)
    weakref.finalize(pointer, lambda *_: destroy(alias), *needs).atexit = False
    return pointer


def take_text(text: C) -> str:
    """Of a `char *` that the caller must free."""
    return decode(own(text, lib.free))


def address(pointer: C) -> int:
    return int(ffi.cast("uintptr_t", pointer))


def caller() -> tuple[str, int, int]:
    """The file and line from which the package was called, and how many frames up that is."""
    frame, depth = sys._getframe(1), 1
    while frame.f_back and frame.f_code.co_filename.startswith((_PACKAGE, contextmanager.__code__.co_filename)):
        frame, depth = frame.f_back, depth + 1
    return frame.f_code.co_filename, frame.f_lineno, depth


@cache
def enum_values(ctype: C) -> dict[str, int]:
    """By the constants' names, in lower case and without the prefix that they share, in rising order."""
    prefix = os.path.commonprefix(list(ctype.relements)).rfind("_") + 1  # noqa: RUF071
    return {name[prefix:].lower(): value for value, name in sorted(ctype.elements.items())}


def enum_value(ctype: C, name: str) -> int:
    values = enum_values(ctype)
    if (value := values.get(str(name).lower())) is None:
        raise errors.ArgumentError(f"{name!r} is not one of {', '.join(values)}")
    return value


@cache
def field_types(ctype: C) -> dict[str, C]:
    struct = ctype.item if ctype.kind == "pointer" else ctype
    return {name: field.type for name, field in struct.fields}


class Memory:
    """Keeps alive what the pointers in structs refer to."""

    def __init__(self) -> None:
        self._kept: list[object] = []

    def keep(self, thing: C) -> C:
        self._kept.append(thing)
        return thing

    def new(self, ctype: str, contents: object = None) -> C:
        return self.keep(ffi.new(ctype, contents))

    def text(self, text: Path | None) -> C:
        return ffi.NULL if text is None else self.new("char[]", encode(text))

    def texts(self, texts: list[str]) -> C:
        return self.new("char *[]", [self.text(text) for text in texts])

    def handle(self, function: Callable[..., object]) -> C:
        """The `user` of one of the gnpy_on_ functions."""
        return self.keep(ffi.new_handle(function))

    def settings(self, pairs: list[tuple[str, Setting]]) -> tuple[C, int]:
        return self.new("gn_setting[]", [(self.text(name), self.text(spell(v))) for name, v in pairs]), len(pairs)

    def fill(self, struct: C, values: Mapping[str, object]) -> C:
        """Sets fields by name. None leaves one as it is."""
        types = field_types(ffi.typeof(struct))
        for name, value in values.items():
            if name not in types:
                raise TypeError(f"unexpected keyword argument {name!r}")
            if value is None:
                continue
            try:
                setattr(struct, name, self.convert(name, types[name], value))
            except (TypeError, OverflowError, errors.ArgumentError) as error:
                kind = TypeError if isinstance(error, TypeError) else errors.ArgumentError
                raise kind(f"{name}: {error}") from None
        return struct

    def convert(self, name: str, ctype: C, value: C) -> C:
        if ctype.kind == "enum":
            return enum_value(ctype, value)
        if ctype.cname == "char *":
            return self.text(value)
        if "int" in ctype.cname and isinstance(value, float) and value.is_integer():
            return int(value)  # As in bytes=1e6.
        return value


def _read(ctype: C, value: C) -> object:
    if ctype.kind == "enum":
        return list(enum_values(ctype))[value]
    if ctype.kind in ("pointer", "array") and ctype.item.cname == "char":
        return decode(value) if value else None
    return value


def unpack(record: type[Record], struct: C, **given: object) -> Record:
    """A dataclass whose fields, unless given, are the struct's of the same names."""
    types = field_types(ffi.typeof(struct))
    wanted = (field.name for field in fields(record) if field.name not in given)
    return record(**{name: _read(types[name], getattr(struct, name)) for name in wanted}, **given)


def _located(problem: errors.Problem) -> str:
    return f"{problem.file}:{problem.line}: {problem.message}" if problem.file else problem.message


@contextmanager
def reporting(memory: Memory, reporter: C, *, warn: bool = True) -> Iterator[list[errors.Problem]]:
    """Gathers what a gn_reporter hears, for the error that ends the block or else for warnings."""
    problems: list[errors.Problem] = []
    reporter.report, reporter.user = lib.gnpy_on_problem, memory.handle(problems.append)
    try:
        yield problems
    except errors.Error as error:
        error.problems = problems
        # Tracebacks show notes, from Python 3.11.
        faults = (_located(problem) for problem in problems if problem.severity == "error")
        vars(error)["__notes__"] = list(islice(faults, 1, MOST_PROBLEMS_SHOWN))
        raise
    for problem in problems:
        if warn and problem.severity == "warning":
            warnings.warn(_located(problem), errors.ModelWarning, stacklevel=caller()[2])


def _defer(_kind: object, exception: BaseException, traceback: C) -> None:
    defer(exception.with_traceback(traceback))


def _extern(name: str, function: Callable[..., object], on_error: object = None) -> None:
    ffi.def_extern(name=f"gnpy_on_{name}", error=on_error, onerror=_defer)(function)


def _on_problem(problem: C, user: C) -> None:
    file = decode(problem.origin.file) if problem.origin.file else None
    ffi.from_handle(user)(unpack(errors.Problem, problem, file=file, line=problem.origin.line))


def _on_identify(_prepared: C, digest: C, user: C) -> bool:
    lib.gn_digest_add_text(digest, ffi.from_handle(user).identity)
    return True


_extern("problem", _on_problem)
_extern("print", lambda text, length, _: print(str(ffi.unpack(text, length), errors="replace"), end=""))
_extern("ask", lambda name, _current, user: ffi.from_handle(user)(decode(name)))
_extern("tally", lambda tally, user: ffi.from_handle(user)(tally), False)
_extern("trial", lambda _, trial, user, error: ffi.from_handle(user)(trial, error), lib.GN_ERR_RUN)
_extern("identify", _on_identify, False)
