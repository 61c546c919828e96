"""Timed programs for processors with distributed memory: reading them, running them, and making them from C."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from gnet import _report
from gnet._c import C, Memory, Path, Setting, call, decode, encode, fetch, ffi, lib, own, spell, take_text
from gnet._session import Limits, sim_options, tracing_to
from gnet.errors import ArgumentError, DeadlockError, RunError
from gnet.ifs import Overlap
from gnet.record import Record, described
from gnet.table import Table, columns_of

# The path of a .mpp file with `machine` lines, or keys: {"lanes": 4, "latency": 2, "mul": 3}.
MachineLike: TypeAlias = Path | Mapping[str, Setting] | None


@dataclass(frozen=True)
class Load(Overlap):
    """Of one processor, in cycles summed over its lanes."""

    processor: int
    load: float
    rows: int
    computing: int
    communicating: int


class Result(Record, _report.Reportable):
    """The fields of `gnrun mpp run --json`. `message_table` says when each message was sent and received."""

    interrupted: bool
    makespan: int
    outputs: dict[str, int]
    printed: str
    messages: int
    overlap: Overlap
    processors: list[Load]
    rows: Table  # Empty unless the run had `rows`.
    message_table: Table

    def __repr__(self) -> str:
        return f"<Result: {self.makespan} cycles on {len(self.processors)} processors, {len(self.outputs)} outputs>"


class Figures(Record):
    """The fields of `gnrun mpp synth --json`. `serial` is the time on one processor, one row at a time."""

    makespan: int
    serial: int
    lower_bound: int
    processors: int
    processors_used: int
    imbalance: float
    operators: int
    blocks: int
    rows: int
    messages: int


class Tables(Record):
    bf: Table
    cf: Table
    bfm: Table


class Program:
    def __init__(self, pointer: C, name: str) -> None:
        self._c = pointer
        self.name = name

    @property
    def processors(self) -> int:
        return int(lib.mpp_program_processor_count(self._c))

    @property
    def inputs(self) -> list[str]:
        """In the order in which the serial program reads them."""
        count = ffi.new("size_t *")
        inputs = lib.mpp_program_inputs(self._c, count)
        return [decode(inputs[i].name) for i in range(count[0])]

    def run(
        self,
        inputs: Mapping[str, ArrayLike] | None = None,
        machine: MachineLike = None,
        *,
        stdin: Path | None = None,
        rows: bool = False,
        trace_file: Path | None = None,
        limits: Limits | None = None,
    ) -> Result:
        """Computes the values and verifies the times. `machine` changes the program's own.

        The inputs are given by name or else, in the order in which they are read, in the file `stdin`.
        """
        if inputs and stdin is not None:
            raise ArgumentError("give either inputs or stdin")
        texts = {name: json.dumps(np.asarray(value).tolist()) for name, value in (inputs or {}).items()}
        start = partial(self._start, texts, stdin, _machine(lib.mpp_program_machine(self._c)[0], machine), limits)
        run = start()
        with tracing_to(trace_file, lib.mpp_run_sim(run), self.name):
            found = _finish(run)
        result = Result(
            described(lib.mpp_result_describe, found) | (described(lib.mpp_rows_describe, found) if rows else {})
        )
        result.message_table = Table(columns_of(found.messages, found.message_count))
        result._page = lambda: self._replay(start())
        return result

    @property
    def texts(self) -> list[str]:
        """Each processor's rows in the manner of C."""
        return list(described(lib.mpp_texts_describe, self._c)["texts"])

    def to_text(self) -> str:
        """As a .mpp file has it."""
        return take_text(lib.mpp_program_text(self._c))

    def save(self, path: Path) -> None:
        call(lib.mpp_program_save, self._c, encode(path))

    def _start(self, inputs: Mapping[str, str], stdin: Path | None, machine: C, limits: Limits | None) -> C:
        run = own(fetch(lib.mpp_run_create, self._c, machine, sim_options(None, limits)), lib.mpp_run_destroy, self._c)
        if stdin is not None:
            call(lib.mpp_run_load_inputs, run, encode(stdin))
        for name, text in inputs.items():
            call(lib.mpp_run_parse_input, run, encode(name), encode(text))
        return run

    def _replay(self, run: C) -> str:
        report = _report.create(self.name, run)
        lib.gn_report_watch_mpp(report, run)
        lib.gn_report_add_mpp(report, _finish(run))
        return _report.render(report)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}: {self.processors} processors>"


class Synthesis(Program):
    """A program that was made from C, with its figures."""

    def __init__(self, pointer: C, name: str) -> None:
        self._synthesis = own(pointer, lib.mpp_synthesis_destroy)
        super().__init__(own(lib.mpp_synthesis_program(pointer), lambda _: None, self._synthesis), name)
        self.figures = Figures(described(lib.mpp_synthesis_describe, pointer))

    @property
    def tables(self) -> Tables:
        """The operator graph, with its processors and times."""
        return Tables(described(lib.mpp_tables_describe, self._synthesis))


def load(path: Path) -> Program:
    return Program(own(fetch(lib.mpp_program_load, encode(path)), lib.mpp_program_destroy), str(path))


def parse(text: str, *, name: str = "program") -> Program:
    return Program(own(fetch(lib.mpp_program_parse, encode(text), encode(name)), lib.mpp_program_destroy), name)


def synthesise(
    source: str, *, processors: int = 0, deadline: int = 0, machine: MachineLike = None, name: str = "task"
) -> Synthesis:
    """From a serial task in C: the shortest program on so many processors, or the smallest that meets a deadline."""
    goal = _goal(processors, deadline, machine)
    return Synthesis(fetch(lib.mpp_synthesise, encode(source), encode(name), goal), name)


def synthesise_file(path: Path, *, processors: int = 0, deadline: int = 0, machine: MachineLike = None) -> Synthesis:
    return Synthesis(fetch(lib.mpp_synthesise_file, encode(path), _goal(processors, deadline, machine)), str(path))


def _goal(processors: int, deadline: int, machine: MachineLike) -> C:
    goal = ffi.new("mpp_goal *", lib.mpp_goal_defaults())
    changed = _machine(goal.machine, machine)
    return Memory().fill(goal, {"processors": processors, "deadline": deadline, "machine": changed[0]})


def _machine(base: C, changes: MachineLike) -> C:
    machine = ffi.new("mpp_machine *", base)
    if isinstance(changes, Mapping):
        for key, value in changes.items():
            call(lib.mpp_machine_set, machine, encode(key), encode(spell(value)))
    elif changes is not None:
        call(lib.mpp_machine_load, machine, encode(changes))
    return machine


def _finish(run: C) -> C:
    result = ffi.new("mpp_result *")
    try:
        call(lib.mpp_run_finish, run, result)
    except RunError as error:
        raise (DeadlockError(*error.args) if result.deadlocked else error) from None
    return result
