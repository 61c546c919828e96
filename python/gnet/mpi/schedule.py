"""Schedules, from files and from ready-made patterns."""

from __future__ import annotations

import os
import tempfile
import warnings
from collections.abc import Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict

from gnet import _report
from gnet._c import C, Memory, Path, call, decode, encode, fetch, ffi, lib, names, own, reporting, take_text
from gnet._session import NANOSECOND, Limits, Recorder, sim_options, tracing_to
from gnet.errors import DeadlockError, ModelWarning, RunError
from gnet.mpi.machine import Machine, MachineLike
from gnet.mpi.result import Deadlock, Ranking, Result
from gnet.record import described

if TYPE_CHECKING:
    from typing_extensions import Unpack

Algorithms: TypeAlias = str | Mapping[str, str] | None


class Schedule:
    """For each rank, a graph of computations, sends and receives. It never changes, and threads may share it."""

    machine: MachineLike = None  # Where it runs unless told otherwise.
    _read_from: tuple[str, dict[str, Any]] | None = None  # Its file, and how it was read, in a pattern's terms.

    def __init__(self, pointer: C, name: str) -> None:
        self._c = own(pointer, lib.gnmpi_schedule_destroy)
        self.name = name

    @property
    def ranks(self) -> int:
        return int(lib.gnmpi_schedule_ranks(self._c))

    @property
    def operations(self) -> int:
        return int(lib.gnmpi_schedule_operations(self._c))

    @property
    def messages(self) -> int:
        return int(lib.gnmpi_schedule_messages(self._c))

    def run(
        self,
        machine: MachineLike = None,
        *,
        seed: int | None = None,
        trace: bool = False,
        trace_file: Path | None = None,
        limits: Limits | None = None,
    ) -> Result:
        """Predicts the schedule's time and overlap. The seed drives the machine's jitter."""
        machine = Machine(machine or self.machine)
        self._warn_of_unused_keys(machine)
        run = self._start(machine, seed, limits)
        recorder = Recorder.if_wanted(lib.gnmpi_run_sim(run), trace)
        finished = ffi.new("gnmpi_result *")
        try:
            with tracing_to(trace_file, lib.gnmpi_run_sim(run), self.name, NANOSECOND):
                call(lib.gnmpi_run_finish, run, finished)
        except RunError as error:
            if not (waits := Deadlock(described(lib.gnmpi_deadlock_describe, run, self.ranks)).deadlock):
                raise
            deadlock = DeadlockError(*error.args)
            deadlock.waits = waits
            raise deadlock from None
        result = Result(run, finished, recorder.table() if recorder else None)
        result._page = partial(self._replay, machine, seed, limits)
        return result

    def to_goal(self) -> str:
        with tempfile.TemporaryFile() as file:
            call(lib.gnmpi_write_goal, self._c, file)
            file.seek(0)
            return file.read().decode()

    def _warn_of_unused_keys(self, machine: Machine) -> None:
        for key in dict.fromkeys(machine._changed_keys):
            why = lib.gnmpi_why_unused(self._c, machine._c, encode(key))
            if text := decode(why.text):
                warnings.warn(text, ModelWarning, stacklevel=3)

    def _start(self, machine: Machine, seed: int | None, limits: Limits | None) -> C:
        run = fetch(lib.gnmpi_run_create, self._c, machine._c, sim_options(seed, limits))
        return own(run, lib.gnmpi_run_destroy, self._c)

    def _replay(self, machine: Machine, seed: int | None, limits: Limits | None) -> str:
        """Runs are repeatable, so only one that is displayed pays for being watched."""
        run = self._start(machine, seed, limits)
        report = _report.create(self.name, run)
        lib.gn_report_watch_mpi(report, self._c, run)
        result = ffi.new("gnmpi_result *", fetch(lib.gnmpi_run_finish, run))
        lib.gn_report_add_mpi(report, result)
        return _report.render(report)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}: {self.ranks} ranks>"


def choices(algorithms: Algorithms) -> str | None:
    if isinstance(algorithms, Mapping):
        return ",".join(f"{collective}={algorithm}" for collective, algorithm in algorithms.items()) or None
    return algorithms


def load(path: Path, algorithms: Algorithms = None, *, library: str | None = None) -> Schedule:
    """Reads GOAL text, traces or a recording. `algorithms` chooses for collectives: "ring", or {"bcast": "linear"}.

    The others use what `library` would, "mpich" or "openmpi". A recording knows its own.
    """
    memory, how = Memory(), ffi.new("gnmpi_reading *")
    memory.fill(how, {"algorithms": choices(algorithms), "library": library})
    with reporting(memory, how.reporter):
        schedule = Schedule(fetch(lib.gnmpi_read_schedule_as, encode(path), how), str(path))
    schedule.machine = Machine(take_text(lib.gnmpi_usual_machine(encode(path))))
    schedule._read_from = os.path.abspath(path), {"algorithm": choices(algorithms), "library": library}
    return schedule


class PatternOptions(TypedDict, total=False):
    algorithm: str
    bytes: float
    iterations: int
    compute: float
    spread: float
    seed: int
    overlapped: bool
    slices: int
    root: int
    segment_bytes: float
    library: str


class Pattern(Schedule):
    """A collective or an exchange, repeated, with `compute` nanoseconds after it or, if `overlapped`, during it."""

    def __init__(self, name: str, ranks: int, **options: Unpack[PatternOptions]) -> None:
        self._memory = Memory()
        self._asked = self._memory.new("gnmpi_pattern *", lib.gnmpi_pattern_defaults(self._memory.text(name), 0))
        self._memory.fill(self._asked, {"ranks": ranks, "seed": lib.gn_sim_defaults().seed, **options})
        self._resolved = ffi.new("gnmpi_pattern *", self._asked[0])
        call(lib.gnmpi_pattern_resolve, self._resolved)
        self.name = decode(self._resolved.name)
        self.algorithm = decode(self._resolved.algorithm)

    @cached_property
    def _c(self) -> C:
        return own(fetch(lib.gnmpi_pattern_build, self._resolved), lib.gnmpi_schedule_destroy)

    @property
    def ranks(self) -> int:
        return int(self._resolved.ranks)

    def compare_algorithms(self, machine: MachineLike = None, *, seed: int | None = None) -> Ranking:
        """Runs each of the pattern's algorithms, and lists them from the fastest. Those past a limit are `skipped`."""
        machine = Machine(machine)
        self._warn_of_unused_keys(machine)
        out, count = ffi.new("gnmpi_standing **"), ffi.new("size_t *")
        try:
            call(lib.gnmpi_rank_algorithms, self._resolved, machine._c, sim_options(seed), out, count)
        finally:
            standings = ffi.gc(out[0], lib.free)
        ranking = Ranking(described(lib.gnmpi_ranking_describe, self._resolved, machine._c, standings, count[0]))
        ranking._page = _report.page(self.name, lib.gn_report_add_mpi_ranking, standings, count[0])
        return ranking


def patterns() -> dict[str, list[str]]:
    """Each pattern's algorithms, the default first."""
    return {name: names(partial(lib.gnmpi_algorithm_name, encode(name))) for name in names(lib.gnmpi_pattern_name)}
