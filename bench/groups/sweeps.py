"""How sweeps gain from a second core, and what they add to short runs. These are timed by the wall clock."""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from measure import Baseline, Bench, BenchError, Command, Group, Row, Workload

ROOT = Path(__file__).resolve().parents[2]
QUEUE = ROOT / "examples" / "queue.xml"
WANTED_GAIN = 1.8


def race(bench: Bench, runs: int, one_core: Command, two_cores: Command) -> Row:
    """The two take turns, and must write the same rows."""
    if len(os.sched_getaffinity(0)) < 2:
        raise BenchError("this workload takes two cores")
    seconds: list[list[float]] = [[], []]
    outputs = [bench.folder / "one-core.csv", bench.folder / "two-cores.csv"]
    peak = 0.0
    for _ in range(bench.runs):
        for command, output, times in zip((one_core, two_cores), outputs, seconds, strict=True):
            start = time.perf_counter()
            peak = max(peak, bench.once([*command, "--overwrite", "-o", output]).peak_mib)
            times.append(time.perf_counter() - start)
    rows = outputs[0].read_bytes()
    if rows != outputs[1].read_bytes() or rows.count(b",ok,") != runs:
        raise BenchError(f"the two sweeps did not write the same {runs} rows")
    one, two = (runs / median(times) for times in seconds)
    return Row(two, "runs/s", peak, Baseline("one thread (wall clock)", one, WANTED_GAIN))


def threads(name: str, description: str, runs: int, arguments: Command) -> Workload:
    def run(bench: Bench) -> Iterator[Row]:
        sweep: Command = [bench.gnrun, "sweep", *arguments, "--threads"]
        yield race(bench, runs, [*sweep, "1"], [*sweep, "2"])

    return Workload(name, description, run)


QUEUES: Command = [QUEUE, "--vary", "arrivals=0.5:0.9:0.1", "--runs", "40", "--warm-up", "1000"]


def ranks(bench: Bench) -> Iterator[Row]:
    program = Path(bench.gnrun).with_name("gnrun-mpi")
    if not program.exists() or shutil.which("mpirun") is None:
        raise BenchError("gnrun-mpi or mpirun is missing (Debian: mpich libmpich-dev, before building)")
    sweep: Command = ["sweep", *QUEUES, "--threads", "1"]
    settings = [line for line in (ROOT / "tests/mpi.env").read_text().splitlines() if not line.startswith("#")]
    launch: Command = ["env", *settings, "mpirun", "-n", "2", program]
    yield race(bench, 200, [bench.gnrun, *sweep], [*launch, *sweep])


GROUP = Group(
    "sweeps",
    [
        threads("sweep-queue", "200 queues of 200,000 customers, on two threads", 200, QUEUES),
        threads(
            "sweep-short",
            "100,000 queues of 200 customers, on two threads",
            100_000,
            [QUEUE, "--set", "customers=200", "--runs", "100000"],
        ),
        threads(
            "sweep-stencil",
            "200 stencils of 256 ranks with jitter, on two threads",
            200,
            ["mpi", "--pattern=stencil", "--ranks=256", "--iterations=20", "--vary=jitter=0.1,0.2", "--runs=100"],
        ),
        Workload("sweep-ranks", "the 200 queues, on two MPI ranks", ranks),
    ],
)
