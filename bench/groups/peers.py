"""Nets that other simulators also run."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import xgn
from measure import Baseline, Bench, Group, Row, Workload, execute, expect

MOVES = 40_000_000
QUEUE = str(Path(__file__).parents[1] / "mm1.xml")
CUSTOMERS = 10_000_000
CIMBA_CUSTOMERS = 1_000_000  # Fixed in its source.
CIMBA_RECORDED = 13.8e6


@dataclass(frozen=True)
class Ring:
    stages: int
    tokens: int
    collatz: bool
    gn_ide_recorded: float
    target: float
    floor: float | None = None  # In moves/s, where GN IDE is too slow to be a useful measure.

    def gn_ide(self, bench: Bench, model: Path) -> Baseline:
        if "gn-ide" not in bench.peers:
            return bench.scaled("GN IDE", self.gn_ide_recorded, self.target)
        rates = [float(execute([bench.peers["gn-ide"], model])) for _ in range(bench.runs)]
        return Baseline("GN IDE", median(rates), self.target)

    def __call__(self, bench: Bench) -> Iterator[Row]:
        text = xgn.ring(self.stages, self.tokens, MOVES // self.tokens + 1, self.collatz)
        model = bench.write(f"ring-{self.stages}.xml", text)
        expect("the number of moves", bench.results(model)["moves"], MOVES)
        usage = bench.time(model)
        rate = MOVES / usage.seconds
        yield Row(rate, "moves/s", usage.peak_mib, self.gn_ide(bench, model))
        if self.floor is not None:
            yield Row(rate, "moves/s", usage.peak_mib, bench.scaled("our goal", self.floor, 1))


def queue(bench: Bench) -> Iterator[Row]:
    arguments = [QUEUE, "--set", f"customers={CUSTOMERS}"]
    expect("the mean time in the net", bench.results(*arguments)["mean_time_in_net"], 10, tolerance=0.5)
    if "cimba" in bench.peers:
        usage, peer = bench.compare([bench.gnrun, *arguments], [bench.peers["cimba"]])
        cimba = Baseline("Cimba", CIMBA_CUSTOMERS / peer.seconds, 2)
    else:
        usage = bench.time(*arguments)
        cimba = bench.scaled("Cimba", CIMBA_RECORDED, 2)
    yield Row(CUSTOMERS / usage.seconds, "customers/s", usage.peak_mib, cimba)


def queue_memory(bench: Bench) -> Iterator[Row]:
    long, short = bench.compare(*([bench.gnrun, QUEUE, "--set", f"customers={n}"] for n in (CUSTOMERS, 100_000)))
    yield Row(long.peak_mib, "MiB", long.peak_mib, Baseline("100,000 customers", short.peak_mib, 0.9))


GROUP = Group(
    "peers",
    [
        Workload("ring", "100 tokens circle 100 places", Ring(100, 100, False, 1.48e6, 20)),
        Workload("collatz", "20 tokens, routed and changed by JavaScript", Ring(20, 20, True, 690, 2, 15e6)),
        Workload("idle-ring", "10 tokens circle 5,000 places", Ring(5000, 10, False, 2700, 2, 15e6)),
        Workload("queue", "10 million customers at one server, on the event clock", queue),
        Workload("queue-memory", "the same, for its peak memory", queue_memory),
    ],
    peers={
        "cimba": "Cimba's benchmark MM1_single, profile-guided, without assertions and linked statically",
        "gn-ide": "a program that steps the model file it is given in GN IDE's EmbeddedSimulation, and after a "
        "warm-up prints the moves per CPU second of the stepping thread",
    },
)
