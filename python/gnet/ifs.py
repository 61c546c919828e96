"""Intuitionistic fuzzy pairs and sets, and the degree to which communication overlaps computation."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from decimal import Context, Decimal
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias, TypeVar

import numpy as np

from gnet import _report
from gnet._c import C, Path, decode, encode, fetch, ffi, lib, own, unpack
from gnet.errors import ArgumentError, ModelError
from gnet.record import Record, described

Degrees: TypeAlias = tuple[float, float]
Time: TypeAlias = float | Decimal  # Or any other number: an int, a Fraction, or one of NumPy's.
Self = TypeVar("Self", bound="_Operations")


class _Operations:
    """What pairs and sets share. A set does each to all its elements."""

    __slots__ = ()
    __array_ufunc__ = None  # Or NumPy's numbers would multiply a pair as they do a tuple.

    def _map(self: Self, operation: C, *parameters: float) -> Self:
        raise NotImplementedError

    def _combine(self: Self, operation: C, other: Self) -> Self:
        raise NotImplementedError

    def __invert__(self: Self) -> Self:
        return self._map(lib.ifs_complement)

    def __or__(self: Self, other: Self) -> Self:
        return self._combine(lib.ifs_union, other)

    def __and__(self: Self, other: Self) -> Self:
        return self._combine(lib.ifs_intersection, other)

    def __add__(self: Self, other: Self) -> Self:
        return self._combine(lib.ifs_sum, other)

    def __mul__(self: Self, other: Self | float) -> Self:
        """The product, or a multiple."""
        if isinstance(other, _Operations):
            return self._combine(lib.ifs_product, other)
        return self._map(lib.ifs_multiple, other)

    def __rmul__(self: Self, n: float) -> Self:
        return self._map(lib.ifs_multiple, n)

    def __pow__(self: Self, n: float) -> Self:
        return self._map(lib.ifs_power, n)

    def __matmul__(self: Self, other: Self) -> Self:
        """The average."""
        return self._combine(lib.ifs_average, other)

    def implies(self: Self, other: Self) -> Self:
        return self._combine(lib.ifs_implication, other)

    def necessity(self: Self) -> Self:
        return self._map(lib.ifs_necessity)

    def possibility(self: Self) -> Self:
        return self._map(lib.ifs_possibility)

    def d(self: Self, alpha: float) -> Self:
        return self._map(lib.ifs_d, alpha)

    def f(self: Self, alpha: float, beta: float) -> Self:
        return self._map(lib.ifs_f, alpha, beta)

    def g(self: Self, alpha: float, beta: float) -> Self:
        return self._map(lib.ifs_g, alpha, beta)

    def h(self: Self, alpha: float, beta: float) -> Self:
        return self._map(lib.ifs_h, alpha, beta)

    def j(self: Self, alpha: float, beta: float) -> Self:
        return self._map(lib.ifs_j, alpha, beta)


class _Degrees(NamedTuple):
    mu: float
    nu: float


class Pair(_Operations, _Degrees):  # type: ignore[misc]
    """Degrees of membership and non-membership. It is a tuple, but its operators and its order are the theory's."""

    __slots__ = ()

    def __new__(cls, mu: float, nu: float) -> Pair:
        if not lib.ifs_is_valid((mu, nu)):
            raise ArgumentError(f"({mu}, {nu}) is no pair: the degrees must not be negative, nor add up to more than 1")
        return super().__new__(cls, mu, nu)

    @property
    def pi(self) -> float:
        return float(lib.ifs_pi(self))

    @property
    def score(self) -> float:
        return float(lib.ifs_score(self))

    @property
    def accuracy(self) -> float:
        return float(lib.ifs_accuracy(self))

    @property
    def is_tautology(self) -> bool:
        return bool(lib.ifs_is_tautology(self))

    def compare(self, other: Degrees) -> int:
        """The total order, by score and then by accuracy: -1, 0 or 1."""
        return int(lib.ifs_compare(self, other))

    def __le__(self, other: tuple[float, ...]) -> bool:
        return bool(lib.ifs_at_most(self, other))

    def __ge__(self, other: tuple[float, ...]) -> bool:
        return bool(lib.ifs_at_most(other, self))

    def __lt__(self, other: tuple[float, ...]) -> bool:
        return self <= other and self != other

    def __gt__(self, other: tuple[float, ...]) -> bool:
        return self >= other and self != other

    def _map(self, operation: C, *parameters: float) -> Pair:
        return _pair(operation(self, *parameters))

    def _combine(self, operation: C, other: Pair) -> Pair:
        return _pair(operation(self, Pair(*other)))


def _pair(result: C) -> Pair:
    if math.isnan(result.mu):
        raise ArgumentError("a parameter or a weight of the operation is out of range")
    return Pair(result.mu, result.nu)


class Set(_Operations):
    """A pair for each element of a universe, in order."""

    __slots__ = ("_pairs",)

    def __init__(self, pairs: Iterable[Iterable[float]]) -> None:
        self._pairs = [Pair(*pair) for pair in pairs]

    def __len__(self) -> int:
        return len(self._pairs)

    def __iter__(self) -> Iterator[Pair]:
        return iter(self._pairs)

    def __getitem__(self, index: int) -> Pair:
        return self._pairs[index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Set) and self._pairs == other._pairs

    def __le__(self, other: Set) -> bool:
        return bool(lib.ifs_is_subset(self._pairs, self._alike(other), len(self)))

    def __repr__(self) -> str:
        return f"Set({[tuple(pair) for pair in self]})"

    def closure(self) -> Pair:
        return _pair(lib.ifs_closure(self._pairs, len(self)))

    def interior(self) -> Pair:
        return _pair(lib.ifs_interior(self._pairs, len(self)))

    def mean(self, weights: Sequence[float] | None = None) -> Pair:
        return self._aggregate(lib.ifs_weighted_mean, weights)

    def ifwa(self, weights: Sequence[float] | None = None) -> Pair:
        return self._aggregate(lib.ifs_ifwa, weights)

    def ifwg(self, weights: Sequence[float] | None = None) -> Pair:
        return self._aggregate(lib.ifs_ifwg, weights)

    def hamming(self, other: Set, *, three_terms: bool = False, normalised: bool = False) -> float:
        return self._distance(lib.ifs_hamming, other, three_terms, normalised)

    def euclidean(self, other: Set, *, three_terms: bool = False, normalised: bool = False) -> float:
        return self._distance(lib.ifs_euclidean, other, three_terms, normalised)

    def _alike(self, other: Set) -> list[Pair]:
        if len(other) != len(self):
            raise ArgumentError(f"one set has {len(self)} elements, and the other {len(other)}")
        return other._pairs

    def _aggregate(self, operation: C, weights: Sequence[float] | None) -> Pair:
        if weights is not None and len(weights) != len(self):
            raise ArgumentError(f"there are {len(weights)} weights for {len(self)} elements")
        return _pair(operation(self._pairs, ffi.NULL if weights is None else list(weights), len(self)))

    def _distance(self, operation: C, other: Set, three_terms: bool, normalised: bool) -> float:
        flags = lib.IFS_THREE_TERMS * three_terms | lib.IFS_NORMALISED * normalised
        return float(operation(self._pairs, self._alike(other), len(self), flags))

    def _map(self, operation: C, *parameters: float) -> Set:
        return Set(pair._map(operation, *parameters) for pair in self)

    def _combine(self, operation: C, other: Set) -> Set:
        return Set(a._combine(operation, b) for a, b in zip(self, self._alike(other), strict=True))


@dataclass(frozen=True)
class Overlap:
    """The shares of the time spent communicating that were hidden, exposed and uncertain, and those times."""

    mu: float
    nu: float
    pi: float
    hidden: float
    exposed: float
    uncertain: float
    communication: float
    computation: float

    @property
    def pair(self) -> Pair:
        return Pair(self.mu, self.nu)

    @classmethod
    def _of(cls, times: C) -> Overlap:
        degrees = lib.ifs_degrees_of(times)
        shares = {"mu": degrees.mu, "nu": degrees.nu, "pi": degrees.pi}
        return unpack(cls, times, communication=lib.ifs_communication(times), **shares)


class Activity(NamedTuple):
    """A rank is busy for `actual` from `start`, and on schedule for no more than `estimate` of that."""

    rank: int
    kind: Literal["compute", "communicate"]
    start: Time
    actual: Time
    estimate: Time = math.nan


class Measured(Record):
    """The overlap of activities that really took place."""

    mu: float
    nu: float
    pi: float
    hidden: float
    exposed: float
    uncertain: float
    communication: float
    computation: float
    no_communication: bool

    @property
    def overlap(self) -> Overlap:
        return Overlap(*(getattr(self, field.name) for field in fields(Overlap)))


class Measurement(Measured, _report.Reportable):
    """The fields of `gnrun overlap FILE --json`, as attributes."""

    busy: float
    mu_measured: float
    delay_comp: float
    delay_comm: float

    def __init__(self, pointer: C, name_of: type[int | str]) -> None:
        table = own(pointer, lib.ifs_table_destroy)
        super().__init__(described(lib.ifs_table_describe, table))
        ranks = (table.ranks[i] for i in range(table.rank_count))
        self.ranks: Mapping[int | str, Overlap] = {name_of(decode(r.name)): Overlap._of(r.times) for r in ranks}


def measure(activities: Iterable[Activity]) -> Measurement:
    """The overlap of activities, in any order. Give timestamps as ints or Decimals, which keep all their digits."""
    rows = [Activity(*activity) for activity in activities]
    if not rows:
        return Measurement(fetch(lib.ifs_table_measure, ffi.NULL, 0), int)
    text = "".join(map(_as_row, rows))
    try:
        table = fetch(lib.ifs_table_parse, encode(f"rank,kind,start,estimated,actual\n{text}"), b"")
    except ModelError as error:
        where = re.fullmatch(r"(?::(\d+))?: (.*)", str(error), re.DOTALL)
        raise ArgumentError(f"{rows[int(where[1]) - 2]}: {where[2]}" if where and where[1] else str(error)) from None
    measured = Measurement(table, int)
    _refuse_lost_digits(rows)
    return measured


def _as_row(activity: Activity) -> str:
    rank, kind, start, actual, estimate = activity
    if rank != int(rank) or kind.lower() not in ("compute", "communicate"):
        raise ArgumentError(f"{activity}: its rank must be a whole number, and its kind compute or communicate")
    is_estimated = estimate is not None and estimate == estimate != math.inf
    return f"{int(rank)},{kind},{_digits(start)},{_digits(estimate) if is_estimated else ''},{_digits(actual)}\n"


def _digits(time: Time) -> str:
    if isinstance(time, Fraction):
        time = Context(prec=40).divide(time.numerator, time.denominator)
    return format(time, "f") if isinstance(time, Decimal) else str(+time)


def _refuse_lost_digits(activities: list[Activity]) -> None:
    """By the rule of ifs_meter_add, for floats of any width."""
    for kind in ("compute", "communicate"):
        blur = lengths = 0.0
        for _, own_kind, start, actual, _ in activities:
            if own_kind.lower() == kind:
                lengths += (length := float(actual))
                if isinstance(start, float | np.floating):
                    step = float(np.spacing(abs(start)))
                    blur += 0 if step <= 1 and start % 1 == 0 == length % 1 else min(step / 2, length)
        if blur > lengths / lib.IFS_PRECISION:
            raise ArgumentError(
                "the starts are floats that have lost the digits that such short activities need; give them as ints "
                "or Decimals, or subtract the first timestamp before they become floats"
            )


def measure_file(path: Path) -> Measurement:
    """The same for CSV with the columns rank, kind, start, estimated and actual. Its ranks are named by text."""
    measured, file = Measurement(fetch(lib.ifs_table_read, encode(path)), str), os.path.abspath(path)

    def page() -> str | None:
        """A timeline needs the rows, which are not kept. So they are read again, and must be the same."""
        report = _report.create(os.path.basename(file))
        again = Measurement(fetch(lib.gn_report_read_table, report, encode(file)), str)
        return _report.render(report) if again == measured else None

    measured._page = page
    return measured


def serial_time(t_x: float, t_yh: float, t_yc: float) -> float:
    """With no overlap: a computation of t_x, and a communication of overhead t_yh and transfer t_yc."""
    return float(lib.ifs_serial_time(t_x, t_yh, t_yc))


def overlapped_time(t_x: float, t_yh: float, t_yc: float) -> float:
    """With all the overlap that there can be."""
    return float(lib.ifs_overlapped_time(t_x, t_yh, t_yc))


def ideal_speedup(t_x: float, t_y: float) -> float:
    return float(lib.ifs_ideal_speedup(t_x, t_y))


def structural_degree(t_yh: float, t_yc: float) -> float:
    """The share of communication that the platform could hide."""
    return float(lib.ifs_structural_degree(t_yh, t_yc))


def measured_degree(t_x: float, t_y: float, t_o: float) -> float:
    """The share that a run did hide, which was busy for t_o."""
    return float(lib.ifs_measured_degree(t_x, t_y, t_o))


def achieved_speedup(t_x: float, t_y: float, mu_m: float) -> float:
    return float(lib.ifs_achieved_speedup(t_x, t_y, mu_m))


def predicted_saving(t_comp: float, t_c: float, mu_s: float) -> float:
    return float(lib.ifs_predicted_saving(t_comp, t_c, mu_s))


def run_time(t_comp: float, t_c: float, saving: float, saving_delay: float) -> float:
    """When the share `saving_delay` of the predicted saving is lost."""
    return float(lib.ifs_run_time(t_comp, t_c, saving, saving_delay))


def delay(estimated: float, actual: float) -> float:
    """actual / estimated - 1"""
    return float(lib.ifs_delay(estimated, actual))


def delayed_time(estimated: float, delay: float) -> float:
    return float(lib.ifs_delayed_time(estimated, delay))


def saving_delay(predicted: float, actual: float) -> float:
    """The share of a predicted saving that was lost."""
    return float(lib.ifs_saving_delay(predicted, actual))
