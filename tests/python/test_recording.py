import json
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gnet
import pytest
from blocks import mpi_settings
from gnet import mpi

ROOT = Path(__file__).resolve().parents[2]
RELEASED = ROOT / "tests/data/released/recording"
GNRUN = Path(sysconfig.get_path("scripts"), "gnrun")
SKIPPED = 77

# It stands in for a launcher, so that Python and gnrun are given the same measurements.
CALIBRATION = ["sh", "-c", "echo gnet-rules 100 0 1 gnet-timing 1 900 1000 100 200 gnet-timing 64 950 1100 110 220"]


@pytest.fixture
def helpers() -> Path:
    folder = GNRUN.resolve().parent / "../libexec/gnet"
    if not (folder / "gnet-recorder.so").exists():
        pytest.skip("this gnrun was built without MPI")
    return folder


def launched_by_gnrun(arguments: list[Any], command: list[Any]) -> Any:
    return json.loads(subprocess.check_output([GNRUN, *arguments, "--json", "--", *command]))


def test_overlap_is_that_of_gnrun(gnrun: Callable[..., Any]) -> None:
    with pytest.warns(gnet.ModelWarning, match="the preset 'cluster'"):
        assert mpi.overlap(RELEASED).to_dict() == gnrun("overlap", RELEASED)
    measured = mpi.overlap(RELEASED, "infiniband", L=9000)
    assert measured.to_dict() == gnrun("overlap", RELEASED, "--machine", "infiniband", "--set", "L=9000")
    assert measured.exposed == mpi.overlap(RELEASED, mpi.Machine("infiniband", L=9000)).overlap.exposed
    assert measured.ranks.messages.sum() == measured.sites.messages.sum() == measured.messages > 0
    assert f"halo.c:{measured.sites.line[0]}" in measured.to_html()


def test_a_recordings_own_machine_is_the_default(gnrun: Callable[..., Any], tmp_path: Path) -> None:
    folder = shutil.copytree(RELEASED, tmp_path / "run")
    (folder / "machine.json").write_text('{"L": 123}')
    assert mpi.overlap(folder).to_dict() == gnrun("overlap", folder)
    assert mpi.overlap(folder).machine.endswith("run/machine.json")


def test_recording_is_that_of_gnrun(helpers: Path, tmp_path: Path) -> None:
    command = ["sh", "-c", 'cp "$0"/rank-* "$GNET_RECORD_DIR"', RELEASED]
    recorded = mpi.record(command, tmp_path / "a", helpers=helpers)
    assert recorded.to_dict() == launched_by_gnrun(["record", "-o", tmp_path / "b"], command)
    assert recorded.complete
    assert "GNET_RECORD_DIR" not in subprocess.run(["env"], capture_output=True, check=True, text=True).stdout
    with pytest.raises(gnet.RunError, match="nothing was recorded"):
        mpi.record("true", tmp_path / "a", helpers=helpers)


def test_calibration_is_that_of_gnrun(helpers: Path, tmp_path: Path) -> None:
    calibration = mpi.calibrate(CALIBRATION, helpers=helpers)
    assert calibration.to_dict() == launched_by_gnrun(["calibrate", "-o", tmp_path / "here.json"], CALIBRATION)
    assert calibration.machine == mpi.Machine(tmp_path / "here.json")
    assert calibration.sizes.one_way.tolist() == [900, 950]


@pytest.fixture(params=["mpich", "openmpi"])
def family(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> str:
    settings = {"MPICC": f"mpicc.{request.param}", "MPIEXEC": f"mpiexec.{request.param}", **mpi_settings()}
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    if (status := subprocess.run([ROOT / "tests/outside", "mpi"], check=False).returncode) == SKIPPED:
        pytest.skip(f"{request.param} does not work here")
    assert status == 0
    return request.param


def test_a_real_program_is_recorded(family: str, tmp_path: Path) -> None:
    subprocess.run([f"mpicc.{family}", "-g", ROOT / "examples/mpi/halo.c", "-o", tmp_path / "halo"], check=True)
    command = [f"mpiexec.{family}", "-n", 2, tmp_path / "halo", "blocking", 8, 4, 3]
    recorded = mpi.record(command, tmp_path / "run", calibration=False)
    assert (recorded.exit_status, recorded.messages, recorded.bytes) == (0, 2 * 3, 2 * 3 * 8 * 8)


def test_mpi4py_is_recorded_with_its_own_lines(family: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """Its wheel opens the library late, and uses the calls of MPI 4 wherever it finds them."""
    pytest.importorskip("mpi4py")
    monkeypatch.setenv("MPI4PY_LIBMPI", {"mpich": "libmpich.so.12", "openmpi": "libmpi.so.40"}[family])
    (tmp_path / "libmpi.so.12").symlink_to(f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}/libmpich.so.12")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))  # Debian has a name of its own for MPICH.
    script = ROOT / "tests/data/programs/exchange.py"
    recorded = mpi.record([f"mpiexec.{family}", "-n", 2, sys.executable, script], tmp_path / "run", calibration=False)
    assert (recorded.exit_status, recorded.messages, recorded.bytes, recorded.collectives) == (0, 10, 40960, 10)
    sites = mpi.overlap(tmp_path / "run", "infiniband").to_dict()["sites"]
    lines = {site["function"].removesuffix("_c"): site["line"] for site in sites if site["file"] == str(script)}
    assert lines == {"MPI_Init_thread": 3, "MPI_Irecv": 7, "MPI_Isend": 7, "MPI_Waitall": 7, "MPI_Allreduce": 8}
