"""The other models take --trace and the --max limits in Python as they do in gnrun."""

import gc
import pickle
from pathlib import Path

import gnet
import pytest
from gnet import blocks, mpp, par, scaling, topology

PAPER = {"a": 7, "b": 12, "c": 1}
TWINS = {
    "mpp run mpp/paper.mpp --input a=7,b=12,c=1": lambda **more: mpp.load("mpp/paper.mpp").run(PAPER, **more),
    "par par/colliding.par --processors 3": lambda **more: par.load("par/colliding.par").run(3, **more),
    "topology ring 4 --run sort": lambda **more: blocks.run(topology.Network("ring", 4), "sort", **more),
    "scaling --nodes 4": lambda **more: scaling.Cluster().run([4], **more),
}


@pytest.fixture(autouse=True)
def among_examples(examples: Path, monkeypatch) -> None:
    monkeypatch.chdir(examples)


@pytest.mark.parametrize("extension", ["csv", "json"])
@pytest.mark.parametrize("command", TWINS)
def test_the_trace_is_the_commands(gnrun, tmp_path: Path, command: str, extension: str) -> None:
    expected, found = tmp_path / f"expected.{extension}", tmp_path / f"found.{extension}"
    gnrun(*command.split(), "--trace", expected)
    TWINS[command](trace_file=found)
    assert found.read_text() == expected.read_text()


@pytest.mark.parametrize("command", TWINS)
def test_the_limits_are_the_commands(gnrun, command: str) -> None:
    """Some of these nets work out their own limits, and some have no scripts."""
    limits = {"tokens": 1, "script_memory": 0}
    if command.startswith(("mpp", "topology")):
        with pytest.raises(gnet.LimitError):
            TWINS[command](limits=limits)
    else:
        assert TWINS[command](limits=limits).to_dict() == gnrun(*command.split(), "--max-tokens=1", "--max-memory=0")


def test_a_clusters_trace_needs_one_size(tmp_path: Path) -> None:
    with pytest.raises(gnet.ArgumentError, match="one size"):
        scaling.Cluster().run([2, 4], trace_file=tmp_path / "trace.csv")


def test_a_program_that_fails_keeps_the_earlier_trace(tmp_path: Path) -> None:
    trace, text = tmp_path / "trace.csv", "const N = 1; int a[2] = N; par (i in 0..1) a[i] = N + 6 / a[1 - i];"
    par.parse(text).run(1, trace_file=trace)
    before = trace.read_bytes()
    with pytest.raises(gnet.RunError):
        par.parse(text, {"N": 0}).run(2, trace_file=trace)
    assert trace.read_bytes() == before
    assert (tmp_path / "trace.partial.csv").exists()


def test_messages_outlast_their_run_and_pickling(gnrun) -> None:
    kept, pickled = (par.load("par/colliding.par").run(3) for _ in range(2))
    gc.collect()
    expected = gnrun("par", "par/colliding.par", "--processors", 3)
    assert expected["messages"]
    assert kept.to_dict() == pickle.loads(pickle.dumps(pickled)).to_dict() == expected
