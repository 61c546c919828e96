"""Programs of arrays and `par` statements, mapped by the owner-computes rule and run on an MPI machine."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from gnet import _report, mpi
from gnet._c import C, Memory, Path, decode, encode, fetch, ffi, lib, own
from gnet._session import NANOSECOND, Limits, sim_options, tracing_to
from gnet.ifs import Overlap
from gnet.mpi.machine import MachineLike
from gnet.net import Params
from gnet.record import Plain, Record, described
from gnet.table import Array, Table, array


@dataclass(frozen=True)
class Statement:
    """The rule is "direct", "rewritten" or "dummy"; `transformed` is the rewritten statement or the dummy."""

    name: str
    line: int
    text: str
    rule: str
    transformed: str | None


class Result(Record, _report.Reportable):
    """The fields of `gnrun par --json`."""

    interrupted: bool
    processors: int
    time: float
    message_count: int
    overlap: Overlap
    statements: list[Statement]
    dependences: Table
    messages: Table
    arrays: dict[str, Array]
    mpi: mpi.Result  # The ranks and the critical path.

    def __getstate__(self) -> dict[str, Any]:
        self._members = {name: self._member(name) for name in self._members}
        return super().__getstate__()

    def __repr__(self) -> str:
        return f"<Result: {self.time:g} ns on {self.processors} processors, {self.message_count} messages>"


class Program:
    def __init__(self, pointer: C, name: str) -> None:
        self._c = own(pointer, lib.par_program_destroy)
        self.name = name

    @property
    def statements(self) -> list[Statement]:
        return Result(described(lib.par_program_describe, self._c)).statements

    @property
    def dependences(self) -> Table:
        """The edges of the synchronisation graph."""
        return Table.of_rows(self._describe_dependences())

    def to_dot(self) -> str:
        """The synchronisation graphs, for Graphviz."""
        return decode(self._graph.dot)

    def run(
        self,
        processors: int,
        machine: MachineLike = None,
        *,
        compute: float = 0,
        inexact: bool = False,
        no_dummy: bool = False,
        summary: bool = False,
        seed: int | None = None,
        trace_file: Path | None = None,
        limits: Limits | None = None,
    ) -> Result:
        """The options are those of `gnrun par`. `summary` leaves out the messages and the arrays."""
        given = {"processors": processors, "compute": compute, "inexact": inexact, "no_dummy": no_dummy}
        options = Memory().fill(ffi.new("par_options *"), given)
        start = partial(self._start, options, mpi.Machine(machine), sim_options(seed, limits))
        run = start()
        with tracing_to(trace_file, lib.gnmpi_run_sim(lib.par_run_mpi(run)), self.name, NANOSECOND):
            found = ffi.new("par_result *", fetch(lib.par_run_finish, run))
        members = described(lib.par_result_describe, found) | described(lib.par_program_describe, self._c)
        members["dependences"] = self._describe_dependences  # Finding them takes about as long as the run.
        if not summary:
            messages, arrays = _copy(found.messages, found.message_count), _copy(found.arrays, found.array_count)
            members["messages"] = partial(self._describe_messages, messages, arrays)
            members["arrays"] = {decode(one.name): array(one.values, one.length) for one in arrays}
        result = Result(members)
        result.mpi = mpi.Result(lib.par_run_mpi(run), ffi.addressof(found, "mpi"))
        result._page = lambda: self._replay(start())
        return result

    def _start(self, options: C, machine: mpi.Machine, run_options: C) -> C:
        return own(fetch(lib.par_run_create, self._c, options, machine._c, run_options), lib.par_run_destroy, self._c)

    def _describe_dependences(self) -> Plain:
        return described(lib.par_graph_describe, self._graph)["dependences"]

    def _describe_messages(self, messages: C, arrays: C) -> Plain:
        """From copies, so that a result does not keep its run's memory. The arrays' names are the program's."""
        kept = ffi.new("par_result *", {"messages": messages, "message_count": len(messages), "arrays": arrays})
        return described(lib.par_messages_describe, kept)["messages"]

    def _replay(self, run: C) -> str:
        report = _report.create(self.name, run)
        lib.gn_report_watch_par(report, run)
        result = fetch(lib.par_run_finish, run)
        lib.gn_report_add_mpi(report, ffi.addressof(result, "mpi"))
        return _report.render(report)

    @cached_property
    def _graph(self) -> C:
        return own(fetch(lib.par_graph_create, self._c), lib.par_graph_destroy, self._c)


def _copy(items: C, count: int) -> C:
    copy = ffi.new(ffi.getctype(ffi.typeof(items).item, "[]"), count)
    ffi.memmove(copy, items, ffi.sizeof(copy))
    return copy


def load(path: Path, params: Params | None = None) -> Program:
    """`params` gives new values to the program's constants."""
    return _read(lib.par_load, [encode(path)], params, str(path))


def parse(text: str, params: Params | None = None, *, name: str = "program") -> Program:
    return _read(lib.par_parse, [encode(text), encode(name)], params, name)


def _read(function: C, arguments: list[C], params: Params | None, name: str) -> Program:
    memory, settings = Memory(), ffi.new("par_settings *")
    settings.items, settings.count = memory.settings(list((params or {}).items()))
    return Program(fetch(function, *arguments, settings), name)
