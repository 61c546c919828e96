"""The functions of a net that is built in Python: constants, scripts and callables."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias, TypeVar

from gnet._c import C, Memory, ffi, lib, spell
from gnet._native import State, Token

T = TypeVar("T")


@dataclass(frozen=True)
class Pure(Generic[T]):
    function: Callable[..., T]


def pure(function: Callable[..., T]) -> Pure[T]:
    """Promises that a predicate depends only on its arguments, so that a token which it blocks can sleep until
    something that it read has changed. Any other is tried again in every step.
    """
    return Pure(function)


@dataclass(frozen=True)
class Words:
    description: str
    code: object = None


def words(description: str, code: object = None) -> Words:
    """A function in words, with or without its code. A net that lacks some code can be drawn and saved, but not run."""
    return Words(description, code)


Truth: TypeAlias = bool | tuple[float, float]
OfRun: TypeAlias = str | Callable[[], T] | Callable[[State], T] | Pure[T] | Words
OfToken: TypeAlias = str | Callable[[], T] | Callable[[Token], T] | Callable[[Token, State], T] | Pure[T] | Words
Predicate: TypeAlias = bool | OfToken[Truth]
MergeRule: TypeAlias = str | Callable[[Token, Token], object] | Callable[[Token, Token, State], object] | Words

_TESTS = ("stop", "condition", "split", "predicate", "default_predicate")
_ACTIONS = ("on_start", "on_step", "on_end", "characteristic")


def _role(field: str) -> str:
    return (
        "test" if field in _TESTS else "act" if field in _ACTIONS else "merge" if field == "merge_rule" else "measure"
    )


def _arity(function: Callable[..., object]) -> int:
    """How many arguments it needs. Those with defaults keep them, as in `lambda token, i=i: ...`."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # Some built-in functions do not tell.
        return 0
    if any(parameter.kind is parameter.VAR_POSITIONAL for parameter in parameters):
        return 3
    return sum(p.default is p.empty and p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD) for p in parameters)


class SpecMemory(Memory):
    """Also fills in the fields that are functions."""

    def __init__(self) -> None:
        super().__init__()
        self.has_callables = False

    def convert(self, name: str, ctype: C, value: C) -> C:
        return (
            self._function(name, value) if ctype is ffi.typeof("gn_function") else super().convert(name, ctype, value)
        )

    def _function(self, field: str, given: object) -> dict[str, Any]:
        if isinstance(given, Words):
            code = {} if given.code is None else self._function(field, given.code)
            return {**code, "description": self.text(given.description)}
        function = given.function if isinstance(given, Pure) else given
        if not callable(function):
            script = str(given).lower() if isinstance(given, bool) else spell(given)  # type: ignore[arg-type]
            return {"script": self.text("Infinity" if script == "inf" else script)}
        self.has_callables = True
        role, source = _role(field), getattr(function, "__code__", None)
        return {
            role: ffi.addressof(lib, f"gnpy_{role}"),
            "user": ffi.cast("void *", id(self.keep((function, _arity(function))))),
            "reads": lib.GN_READS_RUN if isinstance(given, Pure) else lib.GN_READS_ANYTHING,
            "origin": (self.text(source.co_filename), source.co_firstlineno) if source else (ffi.NULL, 0),
        }
