"""The five building blocks of parallel algorithms, as nets on an interconnection network."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import partial
from typing import Any, Literal, TypeAlias

from gnet._c import Memory, Path, Setting, encode, fetch, ffi, lib, names, own
from gnet._session import Limits, sim_options
from gnet.net import Net, Source, parse
from gnet.record import described
from gnet.result import Result
from gnet.topology import Figures, Network

Task: TypeAlias = Literal["semigroup", "prefix", "route", "broadcast", "sort"]


class Outcome(Figures):
    """The fields of `gnrun topology --run --json`, with the net and the result of its run."""

    task: Task
    algorithm: str
    stop: str
    steps: int
    moves: int
    values: list[Any]  # The processors' at the end, in the order in which they were given,
    placement: list[int]  # and their nodes.
    net: Net
    result: Result

    def _repr_html_(self) -> str | None:
        return self.result._repr_html_()


def algorithms(network: Network, task: Task) -> list[str]:
    return names(partial(lib.blocks_algorithm_name, network._c.kind, fetch(lib.blocks_find_task, encode(task))))


def run(
    network: Network,
    task: Task,
    values: Iterable[Setting] | os.PathLike[str] | None = None,
    *,
    op: str | None = None,
    algorithm: str | None = None,
    source: int | None = None,
    target: int | None = None,
    seed: int | None = None,
    trace_file: Path | None = None,
    limits: Limits | None = None,
) -> Outcome:
    """The options and defaults are those of `gnrun topology`, whose --from and --to are `source` and `target`.

    `op` is sum, product, min, max, concat, or an associative JavaScript expression in `a` and `b`.
    """
    memory, file = Memory(), None
    asked = ffi.new("blocks_job *", lib.blocks_job_defaults(fetch(lib.blocks_find_task, encode(task))))
    memory.fill(asked, {"operation": op, "algorithm": algorithm, "from": source, "to": target})
    if isinstance(values, os.PathLike):
        file = f"@{os.fspath(values)}"
    elif values is not None:
        asked.count = len(values := list(values))
        if any(isinstance(value, str) for value in values):
            asked.words = memory.texts([str(value) for value in values])
        else:
            asked.numbers = memory.new("double[]", values)
    job = fetch(lib.blocks_job_complete, network._c, asked, encode(file), sim_options(seed).seed)
    job = own(job, lib.blocks_job_destroy, memory)
    pointer = own(fetch(lib.blocks_build, network._c, job), lib.gn_net_destroy)
    net: Net = Net(pointer, Source(lambda params: parse(net.to_xml(), params), {}), [])
    sim = net.start(seed=seed, limits=limits)
    result = net._finish(sim, {"seed": seed, "limits": limits}, trace_file)
    outcome = Outcome(network.to_dict() | described(lib.blocks_describe, job, sim._c))
    outcome.net, outcome.result = net, result
    return outcome
