"""Traces of the PyTorch profiler, beside Holistic Trace Analysis (HTA)."""

from __future__ import annotations

import gzip
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import Baseline, Bench, Group, Row, Workload, expect, printed_number

MEGABYTE = 1_000_000
LAYERS = 400  # In a step. Each takes 100 us, and computes for 60 of them.
# After every tenth layer's computation has run for 45 us, an all-reduce runs for 50.
MU = (60 - 45) / 50
# As measured with HTA 0.5.0 on a trace of 54 MB.
HTA_RECORDED = 54 / 4.3

# Its import is not timed. With one rank it starts no other process.
HTA_PROGRAM = """
import resource, sys
from hta.trace_analysis import TraceAnalysis
before = resource.getrusage(resource.RUSAGE_SELF).ru_utime
found = TraceAnalysis(trace_dir=sys.argv[1]).get_comm_comp_overlap(visualize=False)
print("seconds", resource.getrusage(resource.RUSAGE_SELF).ru_utime - before)
print("percent", found["comp_comm_overlap_pctg"][0])
"""


def event(category: str, name: str, stream: int, start: float, length: float, arguments: dict[str, object]) -> str:
    process = 0 if category == "kernel" else 4037
    fields = {"ph": "X", "cat": category, "name": name, "pid": process, "tid": stream, "ts": start, "dur": length}
    return json.dumps({**fields, "args": arguments})


def launched(name: str, stream: int, launch: float, start: float, length: float, number: int) -> Iterator[str]:
    """A kernel with the operators and the call that launch it, in about the proportions of a real trace."""
    ids: dict[str, object] = {"External id": number}
    for depth, operator in enumerate(["aten::linear", "aten::addmm", "aten::empty", "aten::as_strided"]):
        shapes = {"Input Dims": [[512, 1024], [1024, 1024], []], "Input type": ["float", "float", "Scalar"]}
        yield event("cpu_op", operator, 4037, launch + depth, 18 - 2 * depth, {**ids, **shapes, "Ev Idx": number})
    ids["correlation"] = number
    yield event("cuda_runtime", "cudaLaunchKernel", 4037, launch + 5, 4, {**ids, "cbid": 211})
    shape = {"registers per thread": 96, "shared memory": 41744, "grid": [16, 1, 1], "block": [640, 1, 1]}
    yield event("kernel", name, stream, start, length, {**ids, "device": 0, "context": 1, "stream": stream, **shape})


def step_events(step: int) -> Iterator[str]:
    begin = 1_700_000_000_000_000 + step * LAYERS * 100
    yield event("user_annotation", f"ProfilerStep#{step}", 4037, begin, LAYERS * 100, {"External id": 0})
    for layer in range(LAYERS):
        now, number = begin + layer * 100, 2 * (step * LAYERS + layer) + 1
        yield from launched("ampere_sgemm_128x64_tn", 7, now + 1, now + 20, 60, number)
        if layer % 10 == 0:
            yield from launched("ncclKernel_AllReduce_RING_LL_Sum_float()", 20, now + 30, now + 65, 50, number + 1)


def write_trace(path: Path, megabytes: int) -> float:
    """Gives the megabytes of JSON that it has."""
    path.parent.mkdir(exist_ok=True)
    with gzip.open(path, "wt", compresslevel=1) as trace:
        size = trace.write('{"schemaVersion": 1, "distributedInfo": {"backend": "nccl", "rank": 0}, "traceEvents": [')
        step = 0
        while size < megabytes * MEGABYTE:
            size += trace.write((",\n" if step else "\n") + ",\n".join(step_events(step)))
            step += 1
        trace.write("]}")
    return size / MEGABYTE


@dataclass(frozen=True)
class Trace:
    megabytes: int

    def __call__(self, bench: Bench) -> Iterator[Row]:
        folder = bench.folder / f"profile-{self.megabytes}"
        size = write_trace(folder / "rank-0.json.gz", self.megabytes)
        expect("mu", bench.results("overlap", folder)["mu"], MU, 1e-9)
        usage = bench.time("overlap", folder)
        rate = size / usage.seconds
        if "hta" not in bench.peers:
            yield Row(rate, "MB/s", usage.peak_mib, bench.scaled("HTA", HTA_RECORDED, 10))
            return
        peer = bench.once([bench.peers["hta"], "-c", HTA_PROGRAM, folder])
        expect("HTA's overlap", printed_number(peer, r"percent (\S+)"), 100 * MU, 0.5)
        yield Row(rate, "MB/s", usage.peak_mib, Baseline("HTA", size / printed_number(peer, r"seconds (\S+)"), 10))
        yield Row(usage.peak_mib, "MiB", usage.peak_mib, Baseline("HTA", peer.peak_mib, 4))


GROUP = Group(
    "traces",
    [
        Workload("profile", "the overlap in a gzipped PyTorch trace of 50 MB", Trace(50)),
        Workload("profile-large", "the same for 500 MB", Trace(500)),
    ],
    peers={"hta": "a Python that has Holistic Trace Analysis; it is run once"},
)
