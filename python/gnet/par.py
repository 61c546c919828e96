"""Programs of arrays and `par` statements, mapped by the owner-computes rule and run on an MPI machine."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, partial

from gnet import _report, mpi
from gnet._c import C, Memory, Path, decode, encode, fetch, ffi, lib, own, unpack
from gnet._session import sim_options
from gnet.mpi.machine import MachineLike
from gnet.net import Params
from gnet.table import Array, Table, array, columns_of


@dataclass(frozen=True)
class Statement:
    """The rule is "direct", "rewritten" or "dummy"; `transformed` is the rewritten statement or the dummy."""

    line: int
    rule: str
    text: str
    transformed: str | None


@dataclass(frozen=True)
class Dependence:
    """Between statements, numbered from 0. `before` and `after` the transformation, it maps threads to threads."""

    source: int
    sink: int
    to_dummy: bool
    kind: str
    array: str
    before: str | None
    after: str


@dataclass(frozen=True)
class Result:
    arrays: dict[str, Array]
    messages: Table
    mpi: mpi.Result

    def _repr_html_(self) -> str | None:
        return self.mpi._repr_html_()


class Program:
    def __init__(self, pointer: C, name: str) -> None:
        self._c = own(pointer, lib.par_program_destroy)
        self.name = name

    @property
    def statements(self) -> list[Statement]:
        count = ffi.new("size_t *")
        statements = lib.par_statements(self._c, count)
        return [unpack(Statement, statements[i]) for i in range(count[0])]

    @property
    def dependences(self) -> list[Dependence]:
        found = (self._graph.dependences[i] for i in range(self._graph.count))
        return [unpack(Dependence, one, source=getattr(one, "from"), sink=one.to) for one in found]

    def to_dot(self) -> str:
        """The synchronisation graphs, for Graphviz."""
        return decode(self._graph.dot)

    def run(
        self,
        processors: int,
        machine: MachineLike = None,
        *,
        compute: float = 0,
        read_from_owners: bool = False,
        omit_dummies: bool = False,
        seed: int | None = None,
    ) -> Result:
        """`compute` is the nanoseconds for one assignment; with 0, each of its operators takes one flop."""
        memory, machine = Memory(), mpi.Machine(machine)
        options = memory.fill(ffi.new("par_options *"), {"processors": processors, "compute": compute})
        memory.fill(options, {"read_from_owners": read_from_owners, "omit_dummies": omit_dummies})
        run = self._start(options, machine, seed)
        result = fetch(lib.par_run_finish, run)
        timing = mpi.Result(lib.par_run_mpi(run), ffi.addressof(result, "mpi"))
        timing._page = partial(self._replay, options, machine, seed)
        arrays = (result.arrays[i] for i in range(result.array_count))
        return Result(
            {decode(one.name): array(one.values, one.length) for one in arrays},
            Table(columns_of(result.messages, result.message_count)),
            timing,
        )

    def _start(self, options: C, machine: mpi.Machine, seed: int | None) -> C:
        run = fetch(lib.par_run_create, self._c, options, machine._c, sim_options(seed))
        return own(run, lib.par_run_destroy, self._c)

    def _replay(self, options: C, machine: mpi.Machine, seed: int | None) -> str:
        run = self._start(options, machine, seed)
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
