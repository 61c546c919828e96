"""The commands for the other models keep their inputs, files of other kinds, and the last good result."""

import shutil
import subprocess
from pathlib import Path

import gnet
import pytest
from gnet import mpp


@pytest.fixture
def folder(examples: Path, tmp_path: Path, monkeypatch) -> Path:
    monkeypatch.chdir(tmp_path)
    for name in ("mpp/task.c", "mpp/dot.c", "mpp/paper.mpp"):
        shutil.copy(examples / name, tmp_path)
    Path("divide.par").write_text("const N = 1; int a[2] = N; par (i in 0..1) a[i] = N + 6 / a[1 - i];")
    Path("values.csv").write_text("1,2,3")
    return tmp_path


def fails_and_keeps_all(gnrun, folder: Path, command: str) -> None:
    before = {path: path.read_bytes() for path in folder.iterdir()}
    with pytest.raises(subprocess.CalledProcessError):
        gnrun(*command.split())
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize(
    "command",
    [
        "mpp synth task.c -o task.c",
        "mpp synth task.c -o dot.c",
        "mpp synth task.c -o paper.mpp",
        "mpp run paper.mpp --stdin values.csv --trace values.csv",
        "par divide.par --processors 2 --graph divide.par",
        "par divide.par --processors 2 --graph task.c",
        "topology ring 3 --run sort --values @values.csv --trace values.csv",
        "scaling --nodes 2 --trace values.csv",
    ],
)
def test_what_gnrun_did_not_write_stays(gnrun, folder: Path, command: str) -> None:
    fails_and_keeps_all(gnrun, folder, command)


@pytest.mark.parametrize(
    ("command", "mistake"),
    [
        ("mpp synth task.c -o out.mpp", "--deadline 3"),
        ("mpp run paper.mpp --input a=7,b=12,c=1 --trace out.csv --report out.html", "--set latency=500"),
        ("par divide.par --processors 2 --graph out.dot --trace out.csv --report out.html", "--set N=0"),
        ("topology ring 3 --run prefix --save out.xml --trace out.csv --report out.html", "--op [a,b]"),
        ("scaling --nodes 2 --trace out.csv --report out.html", "--set R=1e12,Vc=1e-12"),
    ],
)
def test_a_failure_keeps_the_last_good_result(gnrun, folder: Path, command: str, mistake: str) -> None:
    gnrun(*command.split())
    gnrun(*command.split())
    fails_and_keeps_all(gnrun, folder, f"{command} {mistake}")


@pytest.mark.parametrize("name", ["task.c", "paper.mpp"])
def test_python_saves_no_program_over_a_hand_written_file(folder: Path, name: str) -> None:
    before = (folder / name).read_bytes()
    with pytest.raises(gnet.FileError):
        mpp.synthesise_file("task.c").save(name)
    assert (folder / name).read_bytes() == before
