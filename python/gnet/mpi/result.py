"""What a run of a schedule gives. The names are those of `gnrun mpi --json`, and times are in nanoseconds."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from gnet._c import C, lib
from gnet._report import Reportable
from gnet._session import recorded
from gnet.errors import Wait
from gnet.ifs import Overlap
from gnet.mpi.machine import Machine
from gnet.record import Record, described
from gnet.table import Table


@dataclass(frozen=True)
class Share:
    """An operation, and how much of the critical path is its own."""

    rank: int
    operation: str
    file: str | None
    line: int | None
    time: float


@dataclass(frozen=True)
class Traffic:
    """The use of a topology's links."""

    name: str
    hops: int
    waiting: float
    busiest_share: float
    busiest_from: int | None
    busiest_to: int | None


@dataclass(frozen=True)
class Skipped:
    """An algorithm that is past a limit."""

    algorithm: str
    reason: str


class Summary(Record):
    algorithm: str | None
    time: float
    messages: int
    overlap: Overlap
    critical_path: dict[str, float]
    perfect_overlap_time: float
    stalled_messages: int
    network: Traffic | None

    def __repr__(self) -> str:
        overlap = self.overlap
        return (
            f"<{type(self).__name__}: {self.time:g} ns, {self.messages} messages, "
            f"mu={overlap.mu:.4f}, nu={overlap.nu:.4f}, pi={overlap.pi:.4f}>"
        )


class _Answer(Summary):
    pattern: str | None

    @property
    def machine(self) -> Machine:
        return Machine(self._members["machine"])


class Result(_Answer, Reportable):
    """`ranks` has each rank's finish and overlap, and `path` the steps of the critical path."""

    library: str | None
    interrupted: bool
    rank_count: int
    operations: int
    recorded_time: float | None
    worst_ranks: list[int]
    worst_messages: list[Share]
    worst_computations: list[Share]
    ranks: Table

    def __init__(self, run: C, result: C, trace: Table | None = None) -> None:
        super().__init__(described(lib.gnmpi_run_describe, run, result) | described(lib.gnmpi_ranks_describe, run))
        self.path: Table = described(lib.gnmpi_path_describe, run)["path"]
        self._trace = trace

    @property
    def trace(self) -> Table:
        """The events of the net, if the run had `trace`."""
        return recorded(self._trace)


class Ranking(_Answer, Reportable, Mapping[str, Summary]):
    """Each algorithm's figures by its name, the fastest first. Its own figures are those of the fastest."""

    algorithms: list[Summary]
    skipped: list[Skipped]

    def __getitem__(self, algorithm: str) -> Summary:
        return {summary.algorithm: summary for summary in self.algorithms}[algorithm]

    def __iter__(self) -> Iterator[str]:
        return (str(summary.algorithm) for summary in self.algorithms)

    def __len__(self) -> int:
        return len(self.algorithms)

    def __repr__(self) -> str:
        return repr(dict(self))


class Deadlock(Record):
    stuck_ranks: int
    deadlock: list[Wait]
