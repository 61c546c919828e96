"""Sweeps: several runs at every point of a grid of parameters, on all cores."""

from __future__ import annotations

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypedDict

import numpy as np

from gnet import _report
from gnet._c import C, Memory, Path, Setting, call, decode, encode, fetch, ffi, lib, own, reporting, spell
from gnet._session import Inputs, Limits, answers, sim_options
from gnet.errors import ArgumentError
from gnet.mpi.machine import Machine, MachineLike
from gnet.mpi.schedule import Pattern, Schedule
from gnet.net import Net, Params, load
from gnet.record import Fields, Record, described
from gnet.table import Array, Table

if TYPE_CHECKING:
    from typing_extensions import Unpack

Axes: TypeAlias = str | Mapping[str, Setting | Iterable[Setting]]

CONFIDENCE = 0.95


class Tally(NamedTuple):
    """Runs, by what has become of them. `finished` includes the two after it."""

    total: int
    finished: int
    failed: int
    resumed: int


class SweepOptions(TypedDict, total=False):
    """What depends on the subject."""

    warm_up: float  # This and the next four are for a net.
    until: float
    chars: Sequence[str]
    inputs: Inputs
    limits: Limits
    machine: MachineLike  # For a schedule.
    algorithm: str  # For a pattern, where "all" adds an axis of its algorithms, or a file's collectives.
    identity: str  # For a function, or a net that calls Python. Without it, no file is resumed.


@dataclass(frozen=True)
class Estimate:
    count: int
    mean: float
    deviation: float
    low: float
    high: float


@dataclass(frozen=True)
class Point:
    params: dict[str, Setting]
    finished: int
    failed: int
    metrics: dict[str, Estimate]


class Sweep(Record, _report.Reportable):
    """The results of `sweep`: the fields of `gnrun sweep --json`, and tables."""

    runs: int
    finished: int
    failed: int
    resumed: int
    interrupted: bool
    confidence: float
    points: list[Point]

    def __init__(self, pointer: C, confidence: float, given: Mapping[str, Mapping[str, Setting]]) -> None:
        self._c, self._confidence, self._given = pointer, confidence, given
        self._page = _report.page("Sweep", lib.gn_report_add_sweep, pointer, confidence, ffi.NULL)

    @cached_property
    def _members(self) -> Fields:  # type: ignore[override]
        """Only when it is asked for, since a grid may have millions of points."""
        return described(lib.gn_sweep_describe, self._c, self._confidence)

    @property
    def _values(self) -> dict[str, dict[str, Setting]]:
        """By how the library spells them."""
        axes = (lib.gn_sweep_axis(self._c, i) for i in range(lib.gn_sweep_axis_count(self._c)))
        return {
            (name := decode(axis.name)): {
                text: self._given.get(name, {}).get(text, _guess(text))
                for text in map(decode, axis.values[0 : axis.count])
            }
            for axis in axes
        }

    @property
    def axes(self) -> dict[str, list[Setting]]:
        return {name: list(values.values()) for name, values in self._values.items()}

    @property
    def metrics(self) -> list[str]:
        return [decode(lib.gn_sweep_metric_name(self._c, i)) for i in range(lib.gn_sweep_metric_count(self._c))]

    @property
    def tally(self) -> Tally:
        return _tally(lib.gn_sweep_count(self._c))

    @property
    def rows(self) -> Table:
        """A row for each run: the varied values, `run`, `seed`, the metrics, and `error` or None."""
        total, runs = self.tally.total, lib.gn_sweep_count_at(self._c, 0).total
        rows = [lib.gn_sweep_get_row(self._c, row) for row in range(total)]
        columns = self._grid(runs)
        columns["run"] = np.arange(total) % runs + 1
        columns["seed"] = np.array([row.seed for row in rows], dtype=np.uint64)
        for index, metric in enumerate(self.metrics):
            columns[metric] = np.empty(total)
            lib.gn_sweep_column(self._c, index, ffi.from_buffer("double[]", columns[metric]))
        columns["error"] = np.array([decode(row.failure) if row.failure else None for row in rows], dtype=object)
        return Table(columns)

    def estimates(self, metric: str, confidence: float | None = None) -> Table:
        """A row for each point: the varied values, and the `count`, `mean`, `deviation`, `low` and `high`."""
        if metric not in (metrics := self.metrics):
            raise KeyError(f"no run recorded {metric!r}, only {', '.join(metrics)}")
        confidence = self._confidence if confidence is None else _level(confidence)
        index, points = metrics.index(metric), range(lib.gn_sweep_point_count(self._c))
        found = [lib.gn_sweep_estimate(self._c, point, index, confidence) for point in points]
        count, mean, deviation, half_width = (
            np.array([getattr(estimate, name) for estimate in found])
            for name in ("count", "mean", "deviation", "half_width")
        )
        interval = {"low": mean - half_width, "high": mean + half_width}
        return Table({**self._grid(1), "count": count, "mean": mean, "deviation": deviation, **interval})

    def save(self, path: Path) -> None:
        """Writes the rows as CSV."""
        call(lib.gn_sweep_save, self._c, encode(path))

    def _grid(self, repeats: int) -> dict[str, Array]:
        axes = self.axes
        indices = np.indices([*map(len, axes.values()), repeats])[:-1]
        columns = (np.array(values, dtype=object if str in map(type, values) else None) for values in axes.values())
        return {name: column[index.ravel()] for name, column, index in zip(axes, columns, indices, strict=True)}

    def __repr__(self) -> str:
        tally = self.tally
        return f"<Sweep of {', '.join(self._values) or 'one point'}: {tally.finished} runs, {tally.failed} failed>"


def sweep(
    subject: Net | Path | Schedule | Callable[..., Mapping[str, float]],
    vary: Axes | None = None,
    *,
    runs: int = 1,
    seed: int | None = None,
    params: Params | None = None,
    common_seeds: bool = False,
    threads: int | None = None,
    output: Path | None = None,
    overwrite: bool = False,
    trace: Path | None = None,
    confidence: float = CONFIDENCE,
    progress: bool | Callable[[Tally], object] | None = None,
    **options: Unpack[SweepOptions],
) -> Sweep:
    """Runs a net, a model file, a schedule or a function `runs` times at every point. A run that fails is recorded.

    vary: {"servers": [1, 2, 4]}, or text such as "load=0.1:0.9:0.2, ranks=2:64:x2".
    params: values for every point.
    output: a CSV file that is kept up to date, from which an interrupted sweep resumes.
    trace: a file for the events of the first run of a net or a schedule.
    confidence: the level of the intervals.
    progress: a bar on standard error, by default if that is a terminal; or a function of the Tally.

    A function is called from several threads as `subject(seed=..., **values)`, and returns its metrics.
    """
    memory = Memory()
    if isinstance(subject, str | os.PathLike):
        subject = load(subject, params)
    if isinstance(subject, Net):
        params = {**subject._source.params, **(params or {})} if subject._source.xml else params
        threads = threads or (1 if subject._source.calls_python else None)
    chosen = {"runs": runs, "seed": seed, "common_seeds": common_seeds, "threads": threads}
    spec = memory.fill(memory.new("gn_sweep_options *", lib.gn_sweep_defaults()), chosen)
    memory.fill(spec, {"output": output, "overwrite": overwrite, "trace": trace})
    spec.settings, spec.setting_count = memory.settings(list((params or {}).items()))
    watch = _Watch(progress)
    spec.keep_going, spec.user = lib.gnpy_on_tally, memory.handle(watch)
    pointer = own(fetch(lib.gn_sweep_create, spec), lib.gn_sweep_destroy)
    result = Sweep(pointer, _level(confidence), _add_axes(pointer, vary or {}))
    try:
        if isinstance(subject, Net):
            _run_net(pointer, subject, bool(result.axes or params), **options)  # type: ignore[misc]
        elif isinstance(subject, Schedule):
            _run_schedule(pointer, subject, {*result.axes, *(params or {})}, **options)  # type: ignore[misc]
        else:
            _Trials(subject, result, params or {}, watch, **options).run()  # type: ignore[misc]
    finally:
        watch.close()
    return result


def _level(confidence: float) -> float:
    if not (0 < confidence < 1 or 50 <= confidence < 100):
        raise ArgumentError("the confidence must lie between 0 and 1, or be a percentage such as 95")
    return confidence if confidence < 1 else confidence / 100


def _guess(text: str) -> Setting:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return text


def _tally(struct: C) -> Tally:
    return Tally(*(getattr(struct, name) for name in Tally._fields))


def _add_axes(sweep: C, vary: Axes) -> dict[str, dict[str, Setting]]:
    """Gives the values that were listed, by how the library spells them."""
    if isinstance(vary, str):
        call(lib.gn_sweep_vary, sweep, encode(vary))
        return {}
    memory, given = Memory(), {}
    for name, values in vary.items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            call(lib.gn_sweep_vary, sweep, encode(f"{name}={spell(values)}"))
            continue
        listed = list(values)
        texts = [spell(value) for value in listed]
        call(
            lib.gn_sweep_add_axis, sweep, memory.new("gn_axis *", (memory.text(name), memory.texts(texts), len(texts)))
        )
        given[name] = dict(zip(texts, listed, strict=True))
    return given


class _Watch:
    """The library calls it many times a second on the sweep's own thread, which lets Python see Ctrl-C."""

    WIDTH = 30
    SECONDS_BETWEEN_BARS = 0.2

    def __init__(self, progress: bool | Callable[[Tally], object] | None) -> None:
        wanted = sys.stderr.isatty() if progress is None else progress
        self._show = wanted if callable(wanted) else self._draw if wanted else None
        self._due = time.monotonic() + self.SECONDS_BETWEEN_BARS
        self._line = ""
        self.fatal: BaseException | None = None

    def __call__(self, tally: C) -> bool:
        if self._show:
            self._show(_tally(tally))
        return self.fatal is None

    def _draw(self, tally: Tally) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + self.SECONDS_BETWEEN_BARS
            bar = "#" * (self.WIDTH * tally.finished // tally.total)
            self._line = f"[{bar:{self.WIDTH}}] {tally.finished}/{tally.total} runs, {tally.failed} failed"
            print(f"\r{self._line}", end="", file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._line:
            print(f"\r{' ' * len(self._line)}\r", end="", file=sys.stderr, flush=True)
        if self.fatal is not None:
            raise self.fatal


def _run_net(
    sweep: C,
    net: Net,
    sets_params: bool,
    warm_up: float = 0,
    until: float | None = None,
    chars: Sequence[str] = (),
    inputs: Inputs | None = None,
    limits: Limits | None = None,
    identity: str | None = None,
) -> None:
    memory, source = Memory(), net._source
    study = memory.fill(ffi.new("gn_model_study *"), {"warm_up": warm_up, "identity": identity})
    study.options = memory.keep(sim_options(None, limits, until))
    study.answers, study.answer_count = memory.settings(answers(inputs))
    names = [chars] if isinstance(chars, str) else list(chars)
    study.chars, study.char_count = memory.texts(names), len(names)
    with tempfile.TemporaryDirectory(prefix="gnet-") as folder:
        if source.calls_python and sets_params:
            raise ArgumentError("to vary a net that calls Python, sweep a function that builds and runs it")
        if source.calls_python:
            study.net = net._c
        else:
            study.file = memory.text(net._as_file(folder))
        call(lib.gn_sweep_run_model, sweep, study)


def _run_schedule(
    sweep: C,
    schedule: Schedule,
    names: set[str],
    machine: MachineLike = None,
    limits: Limits | None = None,
    algorithm: str | None = None,
) -> None:
    memory, study = Memory(), ffi.new("gnmpi_study *")
    study.machine = memory.keep(Machine(machine or schedule.machine)._c)
    study.options = memory.keep(sim_options(None, limits))
    if isinstance(schedule, Pattern):
        study.pattern = schedule._asked[0]
    elif algorithm is None and not names & {"algorithm", "library"}:
        study.schedule = schedule._c
    elif schedule._read_from is not None:  # Its collectives became messages when it was read.
        study.file = memory.text(schedule._read_from[0])
        memory.fill(study.pattern, schedule._read_from[1])
    else:
        raise ArgumentError("only a pattern or a file takes an algorithm here; a program takes it when it is made")
    memory.fill(study.pattern, {"algorithm": algorithm})
    with reporting(memory, ffi.addressof(study, "reporter")):
        call(lib.gnmpi_sweep_run, sweep, study)


class _Trials:
    """A Python function as a study."""

    def __init__(
        self,
        function: Callable[..., Mapping[str, float]],
        sweep: Sweep,
        params: Params,
        watch: _Watch,
        identity: str | None = None,
    ) -> None:
        self._function, self._sweep, self._params, self._watch = function, sweep, params, watch
        self._values = sweep._values
        self.identity = None if identity is None else encode(identity)

    def run(self) -> None:
        handle = ffi.new_handle(self)
        identify = ffi.NULL if self.identity is None else lib.gnpy_on_identify
        study = ffi.new("gn_study *", {"run": lib.gnpy_on_trial, "identify": identify, "user": handle})
        call(lib.gn_sweep_run, self._sweep._c, study)

    def __call__(self, trial: C, error: C) -> int:
        values: dict[str, Any] = dict(self._params)
        for name, spellings in self._values.items():
            values[name] = spellings[decode(lib.gn_trial_setting(trial, encode(name)))]
        try:
            lib.gnpy_heed(trial)
            for metric, value in self._function(seed=lib.gn_trial_seed(trial), **values).items():
                if metric in ("run", "seed", "error") or metric in self._values:
                    raise ArgumentError(f"the metric {metric!r} has the name of another column")
                lib.gn_trial_record(trial, encode(metric), value)
        except BaseException as exception:
            if not isinstance(exception, Exception):
                self._watch.fatal = exception
            message = f"{type(exception).__name__}: {exception}".encode(errors="replace")
            error.status, error.message = lib.GN_ERR_RUN, message[: len(error.message) - 1]
            return int(error.status)
        finally:
            lib.gnpy_heed(ffi.NULL)
        return int(lib.GN_OK)
