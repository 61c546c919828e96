"""A run of a net, step by step."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, TypedDict

from gnet import _report
from gnet._c import C, Memory, address, call, fetch, ffi, lib, own
from gnet._native import State
from gnet._session import Inputs, Limits, Recorder, answer_from, sim_options
from gnet.errors import ArgumentError
from gnet.record import described
from gnet.result import Result

if TYPE_CHECKING:
    from gnet.net import Net


class RunOptions(TypedDict, total=False):
    seed: int | None
    until: float | None
    trace: bool | Sequence[str]
    report: bool
    inputs: Inputs | None
    quiet: bool
    limits: Limits | None


class Simulation(State):
    """A run that its caller steps, and may look at and change in between. Net.start makes one."""

    def __init__(
        self,
        net: Net,
        *,
        seed: int | None = None,
        until: float | None = None,
        trace: bool | Sequence[str] = False,
        report: bool = False,
        inputs: Inputs | None = None,
        quiet: bool = False,
        limits: Limits | None = None,
    ) -> None:
        self.net = net
        self._memory = Memory()
        options = sim_options(seed, limits, until)
        answer_from(self._memory, options.console, inputs)
        options.console.print = ffi.NULL if quiet else lib.gnpy_on_print
        options.user = ffi.cast("void *", id(self))
        self._c = own(fetch(lib.gn_sim_create, net._c, options), lib.gn_sim_destroy, net._c)
        self._recorder = Recorder.if_wanted(self._c, trace)
        self._report = self._watch() if report else None
        self._stretches = 0  # How often it has been stepped.
        self._attach(address(self._c))

    def step(self) -> bool:
        """Runs the next step in which anything may happen. False once the run has stopped."""
        self._proceed(single=True)
        return self.stop == "running"

    def advance(self, time: float) -> bool:
        """Runs every step before `time`, and pauses there. False if the run stops first."""
        if math.isnan(time):
            raise ArgumentError("the time is not a number")
        self._proceed(time=time)
        return self.stop == "running"

    def run(self) -> Result:
        """Runs until the run stops. One that came to rest or was interrupted may be changed, and run again."""
        self._proceed()
        return self.result()

    def result(self) -> Result:
        """The results so far."""
        with self._claimed():
            result = Result(described(lib.gn_sim_describe, self._c), self._recorder.table() if self._recorder else None)
        result._page = partial(self._page_after, self._stretches)
        return result

    def reset_statistics(self) -> None:
        """Starts the counts, the means and the overlap afresh, as after a warm-up."""
        with self._claimed():
            lib.gn_sim_reset_statistics(self._c)

    def _watch(self) -> C:
        report = _report.create(self.net.name, self._c)
        lib.gn_report_watch(report, self._c)
        return report

    def _page_after(self, stretches: int) -> str | None:
        with self._claimed():
            if stretches != self._stretches:
                return None
            self._report = self._report or self._watch()
            return _report.render(self._report)

    def _repr_html_(self) -> str | None:
        return self.result()._repr_html_()

    def _proceed(self, single: bool = False, time: float = math.nan) -> None:
        with self._claimed(steps=True):
            self._stretches += 1
            call(lib.gnpy_proceed, self._c, single, time)

    @contextmanager
    def _claimed(self, steps: bool = False) -> Iterator[None]:
        """The library runs without the GIL, so other threads must be kept out."""
        self._claim(steps)
        try:
            yield
        finally:
            self._unclaim()
