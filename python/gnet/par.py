"""Programs of arrays and `par` statements, mapped by the owner-computes rule and run on an MPI machine."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gnet import _report, mpi
from gnet._c import C, Memory, Path, decode, encode, fetch, ffi, lib, own
from gnet._session import sim_options
from gnet.ifs import Overlap
from gnet.mpi.machine import MachineLike
from gnet.net import Params
from gnet.record import Record, described
from gnet.table import Array, Table


@dataclass(frozen=True)
class Statement:
    """The rule is "direct", "rewritten" or "dummy"; `transformed` is the rewritten statement or the dummy."""

    name: str
    line: int
    text: str
    rule: str
    transformed: str | None


class _Analysis(Record):
    statements: list[Statement]
    dependences: Table


class Result(_Analysis, _report.Reportable):
    """The fields of `gnrun par --json`."""

    interrupted: bool
    processors: int
    time: float
    message_count: int
    overlap: Overlap
    messages: Table
    mpi: mpi.Result  # The ranks and the critical path.

    @cached_property
    def arrays(self) -> dict[str, Array]:
        return {name: np.array(values, np.int32) for name, values in self._members.get("arrays", {}).items()}

    def __repr__(self) -> str:
        return f"<Result: {self.time:g} ns on {self.processors} processors, {self.message_count} messages>"


class Program:
    def __init__(self, pointer: C, name: str) -> None:
        self._c = own(pointer, lib.par_program_destroy)
        self.name = name

    @property
    def statements(self) -> list[Statement]:
        return _Analysis(described(lib.par_program_describe, self._c)).statements

    @property
    def dependences(self) -> Table:
        """The edges of the synchronisation graph."""
        return _Analysis(described(lib.par_graph_describe, self._graph)).dependences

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
    ) -> Result:
        """The options are those of `gnrun par`. `summary` leaves out the messages and the arrays."""
        given = {"processors": processors, "compute": compute, "inexact": inexact, "no_dummy": no_dummy}
        options, machine = Memory().fill(ffi.new("par_options *"), given), mpi.Machine(machine)
        run = self._start(options, machine, seed)
        found = ffi.new("par_result *", fetch(lib.par_run_finish, run))
        members = described(lib.par_result_describe, found) | described(lib.par_program_describe, self._c)
        members |= described(lib.par_graph_describe, self._graph)
        result = Result(members if summary else members | described(lib.par_data_describe, found))
        result.mpi = mpi.Result(lib.par_run_mpi(run), ffi.addressof(found, "mpi"))
        result._page = lambda: self._replay(self._start(options, machine, seed))
        return result

    def _start(self, options: C, machine: mpi.Machine, seed: int | None) -> C:
        run = fetch(lib.par_run_create, self._c, options, machine._c, sim_options(seed))
        return own(run, lib.par_run_destroy, self._c)

    def _replay(self, run: C) -> str:
        report = _report.create(self.name, run)
        lib.gn_report_watch_par(report, run)
        result = fetch(lib.par_run_finish, run)
        lib.gn_report_add_mpi(report, ffi.addressof(result, "mpi"))
        return _report.render(report)

    @cached_property
    def _graph(self) -> C:
        return own(fetch(lib.par_graph_create, self._c), lib.par_graph_destroy, self._c)


def load(path: Path, params: Params | None = None) -> Program:
    """`params` gives new values to the program's constants."""
    return _read(lib.par_load, [encode(path)], params, str(path))


def parse(text: str, params: Params | None = None, *, name: str = "program") -> Program:
    return _read(lib.par_parse, [encode(text), encode(name)], params, name)


def _read(function: C, arguments: list[C], params: Params | None, name: str) -> Program:
    memory, settings = Memory(), ffi.new("par_settings *")
    settings.items, settings.count = memory.settings(list((params or {}).items()))
    return Program(fetch(function, *arguments, settings), name)
