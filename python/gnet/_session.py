"""What every kind of run shares: its options, its console and its trace."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import TypeAlias, TypedDict

import numpy as np

from gnet._c import C, Memory, Path, Setting, call, decode, encode, enum_values, fetch, ffi, lib, own, spell
from gnet.errors import ArgumentError, RunError
from gnet.table import Array, Labels, Table, array, field_of

Inputs: TypeAlias = Mapping[str, Setting | Sequence[Setting]]

NANOSECOND = 1e-9  # The unit of an MPI net's time.


class Limits(TypedDict, total=False):
    tokens: int
    script_memory: int
    script_steps: int
    instant_events: int


def answers(inputs: Inputs | None) -> list[tuple[str, Setting]]:
    return [
        (name, value)
        for name, given in (inputs or {}).items()
        for value in (given if isinstance(given, Sequence) and not isinstance(given, str) else [given])
    ]


def sim_options(seed: int | None, limits: Limits | None = None, until: float | None = None) -> C:
    """For a run that is silent, and that Ctrl-C stops."""
    memory = Memory()
    options = memory.fill(ffi.new("gn_sim_options *", lib.gn_sim_defaults()), {"seed": seed, "until": until})
    memory.fill(options.limits, limits or {})
    options.console.keep_going = ffi.addressof(lib, "gnpy_keep_going")
    return options


def answer_from(memory: Memory, console: C, inputs: Inputs | None) -> None:
    """A name's values answer its prompts in turn, and the last answers the rest."""
    waiting: dict[str, list[C]] = {}
    for name, value in answers(inputs):
        waiting.setdefault(name, []).append(memory.text(spell(value)))

    def ask(name: str) -> C:
        values = waiting.get(name, [ffi.NULL])
        return values.pop(0) if len(values) > 1 else values[0]

    console.ask, console.user = lib.gnpy_on_ask, memory.handle(ask)


def place_ids(net: C) -> list[str]:
    return [decode(lib.gn_net_place(net, i).id) for i in range(lib.gn_net_place_count(net))]


class Recorder:
    """Gathers a run's events in C. It must last for as long as the run may change."""

    COLUMNS = ("time", "event", "token", "place", "from")

    def __init__(self, sim: C, chars: Sequence[str]) -> None:
        if clashes := set(chars) & set(self.COLUMNS):
            raise ArgumentError(f"a trace has a column {clashes.pop()!r} of its own")
        memory = Memory()
        self._chars = list(chars)
        self._places = place_ids(lib.gn_sim_net(sim))
        self._c = own(lib.gnpy_trace_create(sim, memory.texts(self._chars), len(chars)), lib.gnpy_trace_destroy, memory)

    @classmethod
    def if_wanted(cls, sim: C, trace: bool | Sequence[str]) -> Recorder | None:
        if isinstance(trace, str):
            raise TypeError("trace is True or a list of characteristics; a file's name goes in trace_file")
        return None if trace is False or trace is None else cls(sim, [] if trace is True else trace)

    def table(self) -> Table:
        events = fetch(lib.gnpy_trace_read, self._c)
        time, event, token, place, origin = (field_of(events.rows, events.count, name) for name in self.COLUMNS)
        ids = str(ffi.unpack(events.ids, events.ids_size), errors="surrogateescape").split("\0")[:-1]
        columns: dict[str, Array | Labels] = {
            "time": time,
            "event": Labels(event, list(enum_values(ffi.typeof("gn_event_kind")))),
            "token": Labels(token.view(np.int32), ids),
            "place": Labels(place.view(np.int32), self._places),
            "from": Labels(origin.view(np.int32), self._places),
        }
        chars = array(events.chars, events.count * len(self._chars)).reshape(events.count, len(self._chars))
        return Table(columns | dict(zip(self._chars, chars.T, strict=True)))


def recorded(trace: Table | None) -> Table:
    if trace is None:
        raise AttributeError("the events were not recorded; run with trace=True")
    return trace


@contextmanager
def tracing_to(path: Path | None, sim: C, source: str | None, time_unit: float = 0) -> Iterator[None]:
    """The run must not change after the block. `source` is the file of what is run."""
    with suppress(OSError):
        if path and source and os.path.samefile(path, source):
            raise ArgumentError(f"{path} is what is run, and would be overwritten by the trace")
    options = ffi.new("gn_trace_options *", {"time_unit": time_unit})
    trace = ffi.NULL if path is None else fetch(lib.gn_trace_open, sim, encode(path), options)
    try:
        yield
    except KeyboardInterrupt:
        if path and os.path.isfile(path):  # The earlier trace stays.
            lib.gn_trace_discard(trace)
            trace = ffi.NULL
        raise
    except RunError:  # A model can fail although its net ran to the end.
        lib.gn_trial_close_trace(trace, lib.GN_ERR_RUN, ffi.NULL)
        trace = ffi.NULL
        raise
    finally:
        call(lib.gn_trace_close, trace)
