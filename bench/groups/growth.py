"""Ten times the work must not take much more than ten times as long, and a small model must start at once."""

from __future__ import annotations

import json
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

import growing_nets as nets
import xgn
from measure import Baseline, Bench, Command, Group, Row, Usage, Workload, expect, wall_seconds

from groups import python

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
FACTOR = 10
TARGET = 0.5  # Leaves room for a logarithm and for the caches. Quadratic work gives 0.1.
START_MS = 10
STARTS = 100

Results = dict[str, Any]
Arguments = Callable[[Bench, int], Command]  # Writes the inputs for a size, and gives gnrun's arguments.


def compare_sizes(unit: str, usages: Sequence[Usage], work: Sequence[float]) -> Row:
    # It may grow by more: some algorithms send over ten times the messages on ten times the ranks.
    expect("the growth of the work", min(work[1] / work[0], FACTOR), FACTOR, tolerance=FACTOR * 0.6)
    small, large = (1e9 * usage.seconds / units for usage, units in zip(usages, work, strict=True))
    return Row(large, f"ns {unit}", usages[1].peak_mib, Baseline("a tenth of the size", small, TARGET))


@dataclass(frozen=True)
class Job:
    unit: str
    size: int  # The smaller one.
    arguments: Arguments
    work: Callable[[Results], float] | None  # Without it, the size.

    def measure(self, bench: Bench) -> Row:
        sizes = (self.size, FACTOR * self.size)
        commands = [self.arguments(bench, size) for size in sizes]
        work = sizes if self.work is None else [self.work(bench.results(*command)) for command in commands]
        return compare_sizes(self.unit, bench.compare(*([bench.gnrun, *command] for command in commands)), work)


def workload(name: str, description: str, *jobs: Job) -> Workload:
    return Workload(f"growth-{name}", description, lambda bench: (job.measure(bench) for job in jobs))


def field(name: str) -> Callable[[Results], float]:
    return lambda results: float(results[name])


def model(text: Callable[[int], str], *options: str, output: str | None = None) -> Arguments:
    """The name of an output follows the options."""

    def arguments(bench: Bench, size: int) -> Command:
        return [bench.write(f"growth-{size}.xml", text(size)), *options, *([bench.folder / output] if output else [])]

    return arguments


def moves(unit: str, size: int, text: Callable[[int], str], *options: str, output: str | None = None) -> Job:
    return Job(f"a move {unit}".strip(), size, model(text, *options, output=output), field("moves"))


def chain(size: int) -> str:
    return xgn.ring(size, 10, 2, collatz=True)


def crowd(size: int) -> str:
    return nets.loop(size, nets.LAPS, char="token.x++;")


def subnet(bench: Bench, size: int) -> Command:
    inner = bench.write("workshop.xml", nets.workshop())
    return [bench.write(f"outer-{size}.xml", nets.loop(size, 3 * nets.LAPS, subnet=inner.name))]


def on_file(command: str, output: str, *options: str) -> Arguments:
    return lambda bench, size: [command, *model(chain, *options, output=output)(bench, size)]


def pattern(name: str, ranks: int, *options: str) -> Job:
    def arguments(_: Bench, size: int) -> Command:
        # These send from each rank to every other.
        count = round((size * ranks) ** 0.5) if name == "alltoall" else size
        return ["mpi", "--pattern", name, "--ranks", str(count), "--summary", *options]

    return Job(f"a message in {name}", ranks, arguments, field("messages"))


def goal_with_wildcards(bench: Bench, size: int) -> Command:
    """Rank 0 takes messages from any source, by tags that come in the opposite order."""
    receives = "".join(f"r{tag}: recv 8b from -1 tag {tag}\n" for tag in range(size - 1, 0, -1))
    senders = "".join(f"rank {rank} {{\nsend 8b to 0 tag {rank}\n}}\n" for rank in range(1, size))
    return [
        "mpi",
        bench.write(f"any-{size}.goal", f"num_ranks {size}\nrank 0 {{\n{receives}}}\n{senders}"),
        "--summary",
    ]


def trace_with_requests(bench: Bench, size: int) -> Command:
    """Two ranks start all their messages, and then wait for each."""
    lines = []
    for rank, call in enumerate(("isend", "irecv")):
        lines += [f"{rank} {call} {1 - rank} {tag} 8\n" for tag in range(size)]
        lines += [f"{rank} wait 0 1 {tag}\n" for tag in reversed(range(size))]
    return ["mpi", bench.write(f"requests-{size}.txt", "".join(lines)), "--summary"]


def synthesis(*options: str) -> Arguments:
    def arguments(bench: Bench, size: int) -> Command:
        loop = f'for (int i = 0; i < {size}; i++) {{ scanf("%d", &x); sum += x; }}'
        task = bench.write(f"sum-{size}.c", f'int main(void) {{ int x, sum = 0; {loop} printf("%d", sum); }}')
        return ["mpp", "synth", task, *options]

    return arguments


def heat(_: Bench, size: int) -> Command:
    return ["par", EXAMPLES / "par" / "heat.par", "--set", f"N={size}", "--processors", str(size // 16), "--summary"]


def activities(bench: Bench, size: int) -> Command:
    draw = random.Random(1)
    kinds = ("compute", "communicate")
    rows = (f"{i % 16},{draw.choice(kinds)},{draw.uniform(0, size):.3f},9,{draw.randint(5, 15)}\n" for i in range(size))
    return ["overlap", bench.write(f"activities-{size}.csv", f"rank,kind,start,estimated,actual\n{''.join(rows)}")]


def sweep(bench: Bench, size: int) -> Command:
    grid = ["--set", "customers=20", "--vary", f"servers=1:{size // 4}", "--runs", "4"]
    return ["sweep", EXAMPLES / "queue.xml", *grid, "--threads", "1", "--overwrite", "-o", bench.folder / "rows.csv"]


def from_python(bench: Bench) -> Iterator[Row]:
    for program, unit, size in (("chain", "a transition built", 1000), ("steps", "a step", 20_000)):
        runs = python.in_turns(bench, *(python.command(bench, program, n) for n in (size, FACTOR * size)))
        usages = [python.own_time(usages) for usages in runs]
        yield compare_sizes(unit, usages, [float(usage.output) for usage in usages])


def start(bench: Bench) -> Iterator[Row]:
    """Most of so short a run is spent in the kernel, so this is by the wall clock."""
    command: Command = [bench.gnrun, EXAMPLES / "mpi" / "overlap.xml", "--json"]
    usage = bench.once(command)
    expect("the degree of overlap", json.loads(usage.output)["overlap"]["mu"], 0.8)
    seconds = median(wall_seconds(command) for _ in range(STARTS))
    yield Row(1000 * seconds, "ms (wall)", usage.peak_mib, Baseline("our goal", START_MS, 1))


GROUP = Group(
    "growth",
    [
        Workload("start", "a small model, from start to exit", start),
        workload(
            "load",
            "reading ever larger nets and code",
            Job("a place", 3000, model(chain), lambda results: len(results["places"])),
            Job("a function", 10_000, model(nets.many_functions), None),
        ),
        workload(
            "javascript",
            "compiled scripts on an ever longer queue, text and record",
            moves("with a queue", 300_000, nets.script_queue),
            moves("with a text", 150_000, nets.script_text),
            moves("with a record", 50_000, nets.script_records),
        ),
        workload(
            "quickjs",
            "QuickJS on an ever larger record, and on ever more keys to merge by",
            moves("with a record", 30_000, nets.script_records, "--quickjs"),
            moves("with keys", 15_000, nets.split_and_merge, "--quickjs"),
        ),
        workload("gntcfl", "GNTCFL on an ever longer vector", moves("", 300_000, nets.gntcfl)),
        workload("onlinegn", "an OnlineGN model with ever more tokens", moves("", 600, nets.onlinegn)),
        workload("split-merge", "ever more jobs split and merge at once", moves("", 20_000, nets.split_and_merge)),
        workload("priorities", "ever more tokens change their priorities", moves("", 10_000, nets.priorities)),
        workload("history", "a token remembers ever more values", moves("", 500_000, nets.history)),
        workload("chars", "a token has ever more characteristics", moves("", 50_000, nets.characteristics)),
        workload("subnet", "ever more tokens are in a sub-net at once", Job("a move", 2500, subnet, field("moves"))),
        workload(
            "trace",
            "traces of ever more tokens",
            *(
                moves(f"in .{kind}", 10_000, crowd, "--trace", output=f"trace.{kind}")
                for kind in ("csv", "jsonl", "json")
            ),
        ),
        workload("report", "the report of ever more tokens", moves("", 40_000, crowd, "--report", output="page.html")),
        workload("draw", "drawing ever larger nets", Job("a transition", 600, on_file("draw", "net.svg", "-o"), None)),
        workload(
            "convert",
            "saving ever larger nets",
            Job("a transition", 3000, on_file("convert", "saved.xml", "--flatten"), None),
        ),
        workload(
            "patterns",
            "each MPI pattern on ever more ranks",
            *(pattern(name, 50_000) for name in ("bcast", "reduce", "gather", "scatter")),
            *(pattern(name, 4000) for name in ("allreduce", "barrier", "allgather", "reduce-scatter", "scan")),
            pattern("alltoall", 250),
            pattern("pingpong", 50_000, "--algorithm", "halves"),
            pattern("stencil", 15_000),
        ),
        workload(
            "readers",
            "GOAL text with ever more wildcards, and a SimGrid trace with ever more open requests",
            Job("a message in GOAL", 20_000, goal_with_wildcards, field("messages")),
            Job("a message in a trace", 30_000, trace_with_requests, field("messages")),
        ),
        workload(
            "synthesis",
            "synthesis of ever longer sums",
            Job("an operator on 8 processors", 10_000, synthesis("--processors", "8"), field("operators")),
            Job("an operator on any number", 2000, synthesis(), field("operators")),
        ),
        workload("par", "a par program on ever more processors", Job("an element", 1600, heat, None)),
        workload("overlap", "ever longer tables of activities", Job("a row", 50_000, activities, None)),
        workload("sweep", "sweeps of ever more points", Job("a run", 2000, sweep, field("finished"))),
        Workload("growth-python", "Python builds ever larger nets, and steps ever longer runs", from_python),
    ],
)
