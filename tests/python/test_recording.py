import json
import os
import shutil
import subprocess
import sysconfig
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gnet
import pytest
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


def test_a_real_program_is_recorded(helpers: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    if (status := subprocess.run([ROOT / "tests/outside", "mpi"], check=False).returncode) == SKIPPED:
        pytest.skip("MPI does not work here")
    assert status == 0
    monkeypatch.setenv("HYDRA_IFACE", "lo")
    monkeypatch.setenv("UCX_TLS", "self,sm")
    monkeypatch.setenv("PATH", f"{helpers}/../../bin{os.pathsep}{os.environ['PATH']}")
    subprocess.run(["mpicc", "-g", ROOT / "examples/mpi/halo.c", "-o", tmp_path / "halo"], check=True)
    recorded = mpi.record(
        ["mpirun", "-n", 2, tmp_path / "halo", "blocking", 8, 4, 3], tmp_path / "run", calibration=False
    )
    assert (recorded.exit_status, recorded.messages, recorded.bytes) == (0, 2 * 3, 2 * 3 * 8 * 8)
