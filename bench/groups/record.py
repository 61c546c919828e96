"""Real MPI programs on two ranks of this machine: predicted against measured time, and the cost of recording.

A trial is what a user does: gnrun record, which also calibrates, and then gnrun mpi. The time to predict is the mean of
a run just before and one just after, both without the recorder. A virtual machine's latency may triple when its cores
are moved, so the trial in which those two differ most is set aside; of the rest, that with the median error is shown.
Those are wall-clock times, so the machine must be idle.
"""

from __future__ import annotations

import json
import re
import resource
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import median

from measure import Baseline, Bench, BenchError, Command, Group, Row, Workload, execute, expect, find_program

ROOT = Path(__file__).resolve().parents[2]
SOURCES = {
    "halo": ROOT / "examples/mpi/halo.c",
    "kernels": ROOT / "bench/mpi/kernels.c",
    "stopwatch.so": ROOT / "bench/mpi/stopwatch.c",
}
# MPICH on shared memory alone, with each rank kept on a core.
SETTING = ("timeout", "30", "env", "HYDRA_IFACE=lo", "HYDRA_BINDING=core", "UCX_TLS=self,sm")
LAUNCHER = ("mpiexec.mpich", "-n", "2")
SPARE_TRIALS = 1
ERROR_PERCENT = 10
CALL_MICROSECONDS = 0.2
ANALYSIS_SECONDS = 5


def built(bench: Bench, name: str) -> Path:
    program = bench.folder.resolve() / name
    if not program.exists():
        compiler = find_program("mpicc.mpich", "install MPI (Debian: mpich libmpich-dev)")
        shared = ["-shared", "-fPIC"] if program.suffix == ".so" else []
        execute([compiler, "-O2", "-g", *shared, SOURCES[name], "-o", program])
    return program


def nanoseconds(bench: Bench, command: Command, clock: str = "stopwatch") -> float:
    """Of the slowest rank."""
    output = execute([*SETTING, f"LD_PRELOAD={built(bench, 'stopwatch.so')}", *command])
    times = re.findall(rf"^{clock} (\d+)$", output, re.MULTILINE)
    if not times:
        raise BenchError(f"{command[-1]} did not reach MPI_Finalize")
    return max(map(float, times))


def record(bench: Bench, command: Command) -> tuple[Path, dict[str, float]]:
    folder = bench.folder / "recording"
    summary = json.loads(execute([*SETTING, bench.gnrun, "record", "-o", folder, "--json", "--", *command]))
    expect("the number of unmatched messages", summary["unmatched"], 0)
    return folder, summary


@dataclass(frozen=True)
class Trial:
    predicted: float
    measured: float
    drift: float  # Between the two runs that were measured.
    in_mpi: float
    peak_mib: float


@dataclass(frozen=True)
class Prediction:
    program: str
    arguments: str

    def command(self, bench: Bench) -> Command:
        if self.program in SOURCES:
            return [*LAUNCHER, built(bench, self.program), *self.arguments.split()]
        netpipe = bench.peers.get("netpipe") or find_program("NPmpich2", "install netpipe-mpich2, or give --netpipe")
        return [*LAUNCHER, netpipe, *self.arguments.split(), "-o", bench.folder / "netpipe.out"]

    def trials(self, bench: Bench) -> Iterator[Trial]:
        command = self.command(bench)
        after = nanoseconds(bench, command)
        while True:
            folder, summary = record(bench, command)
            before, after = after, nanoseconds(bench, command)
            if not (folder / "machine.json").exists():  # Something else ran for a moment.
                execute([*SETTING, bench.gnrun, "calibrate", "-o", folder / "machine.json", "--", *LAUNCHER])
            replay = bench.once([bench.gnrun, "mpi", folder, "--summary", "--json"])
            in_mpi = summary["time_in_mpi"] / (2 * summary["time"])
            drift = abs(after - before) / min(after, before)
            yield Trial(json.loads(replay.output)["time"], (before + after) / 2, drift, in_mpi, replay.peak_mib)

    def __call__(self, bench: Bench) -> Iterator[Row]:
        trials = sorted(islice(self.trials(bench), bench.runs + SPARE_TRIALS), key=lambda trial: trial.drift)
        steadiest = sorted(trials[: bench.runs], key=lambda trial: trial.predicted / trial.measured)
        middle = steadiest[len(steadiest) // 2]
        measured = Baseline(f"measured, {middle.in_mpi:.0%} of it in MPI", middle.measured / 1e6)
        error = 100 * abs(middle.predicted / middle.measured - 1)
        yield Row(middle.predicted / 1e6, "ms", middle.peak_mib, measured)
        yield Row(error, "% error", middle.peak_mib, Baseline("our goal", ERROR_PERCENT, 1))


def recording_cost(bench: Bench) -> Iterator[Row]:
    """CPU time, the kernel's included. One rank sends to itself, so that no wait for another can absorb the cost."""
    command: Command = [LAUNCHER[0], "-n", "1", built(bench, "kernels"), "self", "8", "200000"]
    folder, calls = bench.folder / "recording", 600_002
    recorded: Command = [bench.gnrun, "record", "-q", "-o", folder, "--", *command]
    costs = [
        (nanoseconds(bench, recorded, "cpu") - nanoseconds(bench, command, "cpu")) / calls / 1e3
        for _ in range(bench.runs)
    ]
    expect("the number of calls", json.loads(execute([bench.gnrun, "overlap", folder, "--json"]))["calls"], calls)
    yield Row(median(costs), "us a call", 0, Baseline("our goal", CALL_MICROSECONDS, 1))


def analysis_time(bench: Bench) -> Iterator[Row]:
    """CPU time, the kernel's included, since reading the files and getting memory take much of it."""
    folder, steps = bench.folder / "long-recording", 1_666_666
    program: Command = [*LAUNCHER, built(bench, "kernels"), "self", "8", str(steps)]
    execute([*SETTING, bench.gnrun, "record", "-q", "--no-calibration", "-o", folder, "--", *program])
    seconds = []
    for _ in range(bench.runs):
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_stime
        usage = bench.once([bench.gnrun, "overlap", folder, "--machine", "cluster", "--json"])
        seconds.append(usage.seconds + resource.getrusage(resource.RUSAGE_CHILDREN).ru_stime - before)
        expect("the number of calls", json.loads(usage.output)["calls"], 10_000_000)
    shutil.rmtree(folder)
    yield Row(median(seconds), "s", usage.peak_mib, Baseline("our goal", ANALYSIS_SECONDS, 1))


PROGRAMS = [
    ("netpipe", "NetPIPE's ping-pong, from 1 byte to 256 KiB", "netpipe", "-n 50 -p 0 -u 262144"),
    ("halo-blocking", "the heat solver, with rows of 4 KiB", "halo", "blocking 512 8 10000"),
    ("halo-overlapped", "its overlapped version, with rows of 64 KiB", "halo", "overlapped 8192 4 1500"),
    ("ring", "a token of 8 bytes", "kernels", "ring 8 80000"),
    ("exchange", "non-blocking exchanges of 2 KiB", "kernels", "exchange 2048 50000"),
    ("stream", "a stream of 1 KiB results to a wildcard receive", "kernels", "stream 1024 150000"),
    ("bcast", "broadcasts of 256 KiB from each rank in turn", "kernels", "bcast 262144 1200"),
    ("alltoall", "all-to-all with blocks of 32 KiB", "kernels", "alltoall 32768 5000"),
    ("allreduce", "sums of one number", "kernels", "allreduce 8 100000"),
    ("large-allreduce", "sums of 128 KiB", "kernels", "allreduce 131072 1200"),
    ("stale", "exchanges of 64 KiB that are never rewritten", "kernels", "stale 65536 8000"),
]

GROUP = Group(
    "record",
    [
        *(Workload(f"predict-{name}", what, Prediction(program, rest)) for name, what, program, rest in PROGRAMS),
        Workload("record-cost", "what the recorder adds to a call", recording_cost),
        Workload("record-analysis", "gnrun overlap on 10 million recorded calls", analysis_time),
    ],
    peers={"netpipe": "NetPIPE for MPICH, if NPmpich2 is not on the PATH"},
)
