"""Python's Sweep is the document that `gnrun sweep --json` prints."""

import gnet
import pytest
from gnet import mpi


def test_a_sweep_of_a_model(gnrun, examples, tmp_path):
    model, ours, theirs = examples / "queue.xml", tmp_path / "ours.csv", tmp_path / "theirs.csv"
    sweep = gnet.sweep(model, "servers=1,2", runs=3, params={"customers": 50}, confidence=90, trace=ours)
    options = "--vary", "servers=1,2", "--runs", 3, "--set", "customers=50", "--confidence", 90, "--trace", theirs
    assert sweep.to_dict() == gnrun("sweep", model, *options)
    assert ours.read_text() == theirs.read_text()
    assert (sweep.runs, sweep.points[1].params) == (6, {"servers": 2})
    assert sweep.points[1].metrics["time"].low == sweep.estimates("time")["low"][1]


def test_a_sweep_of_a_pattern(gnrun):
    sweep = gnet.sweep(mpi.Pattern("allreduce", 8), "bytes=8,4096", algorithm="all")
    options = "--pattern", "allreduce", "--ranks", 8, "--vary", "bytes=8,4096", "--algorithm", "all"
    assert sweep.to_dict() == gnrun("sweep", "mpi", *options)
    assert list(sweep.axes) == ["bytes", "algorithm"]


def test_a_key_without_effect_is_pointed_out():
    with pytest.warns(gnet.ModelWarning, match="no message leaves its node"):
        gnet.sweep(mpi.Pattern("bcast", 8), "L=1,9", machine="cluster")


def test_no_call_replaces_a_users_file(examples, tmp_path):
    (data := tmp_path / "data.csv").write_text("a,b\n1,2\n")
    (model := tmp_path / "bank.xml").write_text(text := (examples / "bank.xml").read_text())
    sweep = gnet.sweep(model)
    for call in (
        lambda: sweep.save(data),
        lambda: gnet.load(model).run(trace_file=data),
        lambda: gnet.sweep(model, trace=data),
        lambda: gnet.sweep(model, output=model, overwrite=True),
    ):
        with pytest.raises(gnet.Error):
            call()
    assert (data.read_text(), model.read_text()) == ("a,b\n1,2\n", text)


def test_a_sweep_of_a_file_over_its_algorithms(gnrun, tmp_path):
    trace = tmp_path / "sum.trace"
    trace.write_text("".join(f"{rank} allreduce 4096 10\n" for rank in range(8)))
    vary = "algorithm=ring,recursive_doubling"
    sweep = gnet.sweep(mpi.load(trace), vary)
    assert sweep.to_dict() == gnrun("sweep", "mpi", trace, "--vary", vary)
    assert list(sweep.rows["messages"]) == [8 * 2 * 7, 8 * 3]
    assert list(gnet.sweep(mpi.load(trace), algorithm="ring").rows["messages"]) == [8 * 2 * 7]
    with pytest.raises(gnet.ArgumentError, match="only a pattern or a file"):
        gnet.sweep(mpi.program(lambda comm: comm.Barrier(), 2), vary)
