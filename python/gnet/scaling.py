"""A cluster whose problem grows with it. Volumes are in Gbit, rates in Gbit/s and times in seconds."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from gnet import _report
from gnet._c import C, Path, Setting, call, encode, fetch, ffi, lib, own, spell
from gnet._session import NANOSECOND, Limits, sim_options, tracing_to
from gnet.errors import ArgumentError
from gnet.record import Record, described
from gnet.table import Table


class Summary(Record):
    """The cluster beats one processor with unlimited memory between n_low and n_high nodes, or NaN if never."""

    c: float
    f: float
    rho: float
    n_low: float
    n_high: float
    n_best: float
    peak_advantage: float
    best_nodes: float
    cluster: dict[str, float]


@dataclass(frozen=True)
class Simulated:
    """As the MPI net ran it: computing and then exchanging; and overlapped, with its degrees."""

    t_ex: float
    t_it: float
    t_overlapped: float
    mu: float
    nu: float
    pi: float


@dataclass(frozen=True)
class Row:
    n: float
    s: float
    t_ex: float
    t_it: float
    t_id: float
    advantage: float
    simulated: Simulated | None  # None past the limits.


class Result(Summary, _report.Reportable):
    """The fields of `gnrun scaling --json`."""

    rows: list[Row]


class Cluster:
    """The keys are those of `gnrun scaling --set`: Cluster(R=24, Vp=8, k=2)."""

    def __init__(self, **keys: Setting) -> None:
        self._c = ffi.new("scaling_cluster *", lib.scaling_defaults())
        for key, value in keys.items():
            call(lib.scaling_set, self._c, encode(key), encode(spell(value)))

    def summary(self) -> Summary:
        return Summary(described(lib.scaling_describe, self._c))

    def table(self, nodes: Iterable[float] = ()) -> Table:
        """The formulas alone at these sizes, by default at those that are worth a row."""
        rows = Table.of_rows(described(lib.scaling_table_describe, self._tabulate(nodes))["rows"])
        return Table({name: rows[name] for name in rows.columns if name != "simulated"})

    def run(
        self,
        nodes: Iterable[float] = (),
        *,
        seed: int | None = None,
        trace_file: Path | None = None,
        limits: Limits | None = None,
    ) -> Result:
        """The same, with a simulation of each size. `trace_file` is for the overlapped run of a single size."""
        sizes, options = list(nodes), sim_options(seed, limits)
        table = self._tabulate(sizes)
        if trace_file is not None:
            self._trace(sizes, options, trace_file)
        call(lib.scaling_table_simulate, table, options)
        result = Result(described(lib.scaling_table_describe, table))
        result._page = _report.page("Cluster scaling", lib.gn_report_add_scaling, table)
        return result

    def _trace(self, sizes: list[float], options: C, path: Path) -> None:
        if len(sizes) != 1:
            raise ArgumentError("trace_file needs one size, as in nodes=[8]")
        schedule = own(fetch(lib.scaling_schedule, self._c, sizes[0], True), lib.gnmpi_schedule_destroy)
        machine = ffi.new("gnmpi_machine *", lib.scaling_machine(self._c))
        run = own(fetch(lib.gnmpi_run_create, schedule, machine, options), lib.gnmpi_run_destroy, schedule)
        with tracing_to(path, lib.gnmpi_run_sim(run), None, NANOSECOND):
            fetch(lib.gnmpi_run_finish, run)

    def _tabulate(self, nodes: Iterable[float]) -> C:
        sizes = ffi.new("double[]", list(nodes))
        return own(fetch(lib.scaling_table_create, self._c, sizes, len(sizes)), lib.scaling_table_destroy)

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()
