"""Real MPI programs: recording them, their overlap, and calibrating a machine. Times are in nanoseconds."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeAlias

from gnet import _report
from gnet._c import C, Memory, Path, Setting, call, encode, fetch, ffi, lib, own, reporting, take_text
from gnet.ifs import Measured
from gnet.mpi.machine import Machine, MachineLike
from gnet.record import Record, described
from gnet.table import Table

Command: TypeAlias = str | Sequence[Path | int]  # Its words, or a line that is split as a shell would, but run by none.


class _Totals(Record):
    time: float
    library: str
    calls: int
    messages: int
    bytes: int
    collectives: int
    time_in_mpi: float
    complete: bool
    unmatched: int
    unmodelled: dict[str, int]
    unfinished: Table


class Recording(_Totals):
    """The fields of `gnrun record --json`, as attributes."""

    exit_status: int


class RecordedOverlap(Measured, _Totals, _report.Reportable):
    """The fields of `gnrun overlap DIR --json`, as attributes. The most exposed of the `sites` comes first."""

    machine: str
    ranks: Table
    sites: Table

    def __init__(self, measured: C, title: str) -> None:
        super().__init__(described(lib.gnmpi_recorded_overlap_describe, measured))
        self._page = _report.page(title, lib.gn_report_add_recorded_overlap, measured)


class Calibration(Record):
    """The fields of `gnrun calibrate --json`, as attributes, and the `machine` that fits them."""

    eager_limit: float
    progress: str
    cpu_share: float
    sizes: Table

    def __init__(self, calibrated: C) -> None:
        super().__init__(described(lib.gnmpi_calibration_describe, calibrated))
        self.machine = Machine._of(calibrated.machine)


def record(command: Command, folder: Path, *, calibration: bool = True, helpers: Path | None = None) -> Recording:
    """Runs an unmodified MPI program, and records it. A program that fails shows in `exit_status`.

    The recorder is the one in the folder `helpers`, or else this package's, or that of a gnrun on the PATH.
    """
    exit_status = ffi.new("int *")
    with _launching(command, helpers) as (words, options):
        options.no_calibration = not calibration
        recording = fetch(lib.gnmpi_record, words, encode(folder), options, exit_status)
        lib.gnmpi_recording_warn(own(recording, lib.gnmpi_recording_destroy), options.reporter)
    return Recording(described(lib.gnmpi_record_describe, recording, exit_status[0]))


def overlap(folder: Path, machine: MachineLike = None, **keys: Setting) -> RecordedOverlap:
    """How much communication a recorded run hid. `machine` is what it ran on, and `keys` change that."""
    recording = own(fetch(lib.gnmpi_recording_read, encode(folder)), lib.gnmpi_recording_destroy)
    name = machine if machine is None or isinstance(machine, str | os.PathLike) else "custom"
    used = Machine(take_text(lib.gnmpi_recording_machine(recording)) if machine is None else machine, **keys)
    memory, reporter = Memory(), ffi.new("gn_reporter *")
    with reporting(memory, reporter):
        measured = fetch(lib.gnmpi_recording_measure, recording, used._c, encode(name), reporter[0])
        own(measured, lib.gnmpi_recorded_overlap_destroy, recording)
    return RecordedOverlap(measured, os.path.basename(os.path.abspath(folder)))


def calibrate(
    launcher: Command,
    output: Path | None = None,
    *,
    seconds: float = lib.GNMPI_CALIBRATION_SECONDS,
    helpers: Path | None = None,
) -> Calibration:
    """Measures what messages cost between two ranks that `launcher` starts, and may save the machine file."""
    calibrated = ffi.new("gnmpi_calibrated *")
    with _launching(launcher, helpers) as (words, options):
        call(lib.gnmpi_calibrate, words, encode(output), seconds, options, calibrated)
    return Calibration(calibrated)


@contextmanager
def _launching(command: Command, helpers: Path | None) -> Iterator[tuple[C, C]]:
    memory = Memory()
    words = shlex.split(command) if isinstance(command, str) else command
    texts = [memory.text(word if isinstance(word, os.PathLike) else str(word)) for word in words]
    options = memory.new("gnmpi_launch_options *", {"helpers": memory.text(helpers or _own_helpers())})
    with reporting(memory, options.reporter):
        yield memory.new("char *[]", [*texts, ffi.NULL]), options


def _own_helpers() -> Path | None:
    """Where pip put them, since its gnrun need not be on the PATH."""
    from importlib.metadata import distributions  # It is slow to import.

    files = (file for package in distributions(name="gnet") for file in package.files or ())
    return next((os.path.dirname(file.locate()) for file in files if file.name == "gnet-recorder.so"), None)
