"""What the package raises. Each message is the C library's own."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Problem:
    """Something that is wrong with a model, or worth knowing. The severity is "error", "warning" or "note"."""

    severity: str
    file: str | None
    line: int
    message: str


@dataclass(frozen=True)
class Wait:
    """An MPI operation that can never finish."""

    rank: int
    operation: str
    file: str | None
    line: int | None
    waits_for: int
    in_cycle: bool


class Error(Exception):
    """The base of the others. For a net that could not be made, `problems` lists all that were found."""

    problems: Sequence[Problem] = ()


class ArgumentError(Error, ValueError):
    """A call was given something that it cannot take."""


class FileError(Error, OSError):
    """A file cannot be read or written."""


class ModelError(Error):
    """A model, program or table is wrong."""


class RunError(Error):
    """A run failed."""


class DeadlockError(RunError):
    """Ranks or processors wait for ever. For an MPI run, `waits` starts with the root of it."""

    waits: Sequence[Wait] = ()


class LimitError(Error):
    """An input or a run is past a limit."""


class StaleTokenError(Error, ReferenceError):
    """A Token was used after the run had moved on."""


class ModelWarning(UserWarning):
    """The net can be made, but this is probably a mistake."""
