"""Python's answer to each kind of question is the command's."""

import json
import pickle
import subprocess
import sysconfig
import warnings
from pathlib import Path

import gnet
import pytest
from gnet import mpi

GOAL = Path(__file__).parents[2] / "examples/mpi/exchange.goal"


@pytest.mark.parametrize(
    ("options", "answer"),
    [
        ("--pattern bcast --ranks 5", lambda: mpi.Pattern("bcast", 5).run()),
        (
            "--pattern Stencil --ranks 9 --spread 0.5 --set jitter=0.1,topology=ring,S=inf",
            lambda: mpi.Pattern("Stencil", 9, spread=0.5).run(mpi.Machine(jitter=0.1, topology="ring", S="inf")),
        ),
        (
            "--pattern alltoall --ranks 4 --set topology=bus",
            lambda: mpi.Pattern("alltoall", 4).run({"topology": "bus"}),
        ),
        (f"{GOAL} --machine loggopsim", lambda: mpi.load(GOAL).run("loggopsim")),
        (
            "--pattern allreduce --ranks 40 --algorithm all --machine cluster",
            lambda: mpi.Pattern("allreduce", 40).compare_algorithms("cluster"),
        ),
        (
            "--pattern bcast --ranks 4 --bytes 1e13 --algorithm all",
            lambda: mpi.Pattern("bcast", 4, bytes=1e13).compare_algorithms(),
        ),
    ],
)
def test_the_document_is_the_same(gnrun, options, answer):
    found = answer()
    assert found.to_dict() == gnrun("mpi", *options.split())
    assert pickle.loads(pickle.dumps(found)) == found


def test_a_machine_with_curves_is_the_same(gnrun, tmp_path):
    (file := tmp_path / "machine.json").write_text('{"G": [[0, 2], [512, 1]], "ranks_per_node": 2, "node": {"L": 9}}')
    result = mpi.load(GOAL).run(file)
    assert result.to_dict() == gnrun("mpi", GOAL, "--machine", file)
    assert (result.machine, result.to_dict()["machine"]["G"]) == (mpi.Machine(file), [[0, 2], [512, 1]])


def test_a_ranking_names_what_it_skipped():
    ranking = mpi.Pattern("bcast", 4, bytes=1e13).compare_algorithms()
    assert [skipped.algorithm for skipped in ranking.skipped] == ["pipelined"]
    assert "pipelined" not in ranking
    assert ranking.time == ranking[ranking.algorithm].time == min(summary.time for summary in ranking.values())


def test_a_ranking_has_a_report():
    assert "Algorithms, from the fastest" in mpi.Pattern("allreduce", 8).compare_algorithms().to_html()


def test_a_deadlock_is_the_same(tmp_path):
    (file := tmp_path / "stuck.goal").write_text(
        "num_ranks 2\nrank 0 {\nrecv 1b from 1\n}\nrank 1 {\nrecv 1b from 0\n}"
    )
    command = [f"{sysconfig.get_path('scripts')}/gnrun", "mpi", file, "--json"]
    expected = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    with pytest.raises(gnet.DeadlockError) as caught:
        mpi.load(file).run()
    assert [vars(wait) for wait in caught.value.waits] == expected["deadlock"]
    assert expected["stuck_ranks"] == 2


@pytest.mark.parametrize(
    ("base", "ranks", "keys", "reason"),
    [
        ("cluster", 8, {"L": 5}, "no message leaves its node"),
        ("cluster", 32, {"G": 5}, "no message leaves its node"),
        ("cluster", 8, {"topology": "ring"}, "no message leaves its node"),
        ("default", 8, {"node.L": 5}, "no message stays inside a node"),
        ("default", 8, {"hop_latency": 5}, "no topology"),
        ("default", 8, {"flops": 5}, "no computation is given in flops"),
        ("cluster", 33, {"L": 5}, None),
        ("cluster", 8, {"O": 5}, None),
        ("cluster", 8, {"node.L": 5}, None),
        ("default", 8, {"L": 5, "ranks_per_node": 8}, None),
    ],
)
def test_a_key_is_warned_of_if_it_changes_nothing(base, ranks, keys, reason):
    pattern = mpi.Pattern("allreduce", ranks)
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        changed = pattern.run(mpi.Machine(base, **keys)).time != pattern.run(base).time
    assert changed == (reason is None)
    assert [reason in str(warning.message) for warning in heard] == ([] if changed else [True])


def test_a_recording_is_the_same(gnrun):
    folder = Path(__file__).parents[2] / "tests/data/released/recording"
    result = mpi.load(folder).run()
    assert (result.to_dict(), result.recorded_time) == (gnrun("mpi", folder), 851570)
