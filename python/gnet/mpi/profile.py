"""Traces of the PyTorch profiler. Times are in microseconds, as in the traces."""

from __future__ import annotations

import os

from gnet import _report
from gnet._c import C, Memory, Path, fetch, lib, own
from gnet.ifs import Measured
from gnet.record import described
from gnet.table import Table


class Profile(Measured, _report.Reportable):
    """The fields of `gnrun overlap TRACE --json`, as attributes."""

    unit: str
    time: float
    kernels: int
    ranks: Table
    steps: Table
    collectives: Table

    def __init__(self, measured: C, title: str) -> None:
        super().__init__(described(lib.gnmpi_profile_describe, measured))
        self._page = _report.page(title, lib.gn_report_add_profile, measured)


def profile(*traces: Path) -> Profile:
    """How much of NCCL's time other kernels hid. Each path is a trace, gzipped or not, or a folder of them."""
    memory = Memory()
    paths = memory.texts([os.fspath(trace) for trace in traces])
    measured = own(fetch(lib.gnmpi_profile_read, paths, len(traces)), lib.gnmpi_profile_destroy)
    return Profile(measured, os.path.basename(os.path.abspath(traces[0])))
