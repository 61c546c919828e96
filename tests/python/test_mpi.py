import json
import math
import os
import pickle
import signal
import struct
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gnet
import numpy as np
import pytest
from gnet import mpi

SCHEDULES = sorted((Path(__file__).parents[1] / "data/goal").glob("*.goal"))
LOGP = mpi.Machine(L=100, o=10, g=0, G=1, O=0)


@pytest.mark.parametrize("schedule", SCHEDULES[::4], ids=lambda schedule: schedule.stem)
def test_finish_times_are_the_expected_ones(schedule: Path) -> None:
    case = json.loads(schedule.with_suffix(".expected.json").read_text())
    result = mpi.load(schedule).run(mpi.Machine("loggopsim", **case["params"]))
    assert list(result.ranks.finish) == case["finish"]


def test_a_pattern_gives_what_gnrun_does(gnrun: Callable[..., Any]) -> None:
    pattern = mpi.Pattern("stencil", 9, bytes=1e4, iterations=2, overlapped=True, spread=0.5)
    result = pattern.run(mpi.Machine(jitter=0.1, topology="ring"))
    shape = "--ranks 9 --bytes 1e4 --iterations 2 --overlapped --spread 0.5 --set jitter=0.1,topology=ring"
    expected = gnrun("mpi", "--pattern", "stencil", *shape.split())
    for field in ("time", "messages", "rank_count", "operations", "critical_path", "perfect_overlap_time"):
        assert getattr(result, field) == expected[field]
    assert (vars(result.overlap), vars(result.network)) == (expected["overlap"], expected["network"])
    assert result.ranks.to_pandas().to_dict("records") == expected["ranks"]
    assert [share.time for share in result.worst_messages] == [share["time"] for share in expected["worst_messages"]]
    assert result.path.latency.sum() == pytest.approx(result.critical_path["latency"])
    assert (result.path.start[0], result.path.end[-1]) == pytest.approx((0, result.time), abs=1e-6)
    assert pickle.loads(pickle.dumps(result)).machine == result.machine
    assert "critical" in result.to_html()


def test_algorithms_are_ranked() -> None:
    ranking = mpi.Pattern("bcast", 16).compare_algorithms()
    assert ranking.keys() == set(mpi.patterns()["bcast"])
    times = [summary.time for summary in ranking.values()]
    assert times == sorted(times)
    assert ranking["linear"].time == mpi.Pattern("bcast", 16, algorithm="linear").run().time


def test_ping_pong_has_the_closed_form() -> None:
    def main(comm: mpi.Comm) -> None:
        data = np.zeros(100)
        if comm.Get_rank() == 0:
            comm.Send(data, dest=1, tag=3)
            comm.Recv(data, source=1)
        else:
            comm.Recv()
            comm.Send(800, 0)

    assert mpi.program(main, 2).run(LOGP).time == 2 * (2 * 10 + 100 + 799)


def test_computing_hides_a_transfer(tmp_path: Path) -> None:
    def exchange(overlapped: bool) -> mpi.Schedule:
        def main(comm: mpi.Comm) -> None:
            requests = [comm.Irecv(1000, 1 - comm.rank), comm.Isend(1000, 1 - comm.rank)]
            if not overlapped:
                mpi.Request.Waitall(requests)
            comm.compute(5000)
            mpi.Request.Waitall(requests)

        return mpi.program(main, 2)

    serial, hidden = exchange(False).run(LOGP), exchange(True).run(LOGP)
    assert (serial.overlap.mu, serial.time) == (0, 5000 + 2 * 10 + 100 + 999)
    assert (hidden.overlap.mu > 0.95, hidden.time) == (True, 5000 + 2 * 10)
    assert hidden.worst_computations[0].file == __file__
    (tmp_path / "saved.goal").write_text(exchange(True).to_goal())
    assert mpi.load(tmp_path / "saved.goal").run(LOGP).time == hidden.time


BLOCK, WHOLE = np.zeros(16), np.zeros(16 * 6)
COLLECTIVES: list[tuple[str, Callable[[mpi.Comm], object]]] = [
    ("bcast", lambda comm: comm.Bcast(BLOCK)),
    ("bcast", lambda comm: comm.Ibcast(128, root=0).Wait()),
    ("bcast", lambda comm: comm.Bcast([WHOLE, 16])),
    ("reduce", lambda comm: comm.Reduce(BLOCK, None, root=0)),
    ("allreduce", lambda comm: comm.Allreduce(mpi.IN_PLACE, BLOCK)),
    ("scan", lambda comm: comm.Scan(BLOCK, BLOCK)),
    ("gather", lambda comm: comm.Gather(BLOCK, WHOLE)),
    ("scatter", lambda comm: comm.Scatter(WHOLE if comm.rank == 0 else None, BLOCK)),
    ("allgather", lambda comm: comm.Allgather(mpi.IN_PLACE, WHOLE)),
    ("allgather", lambda comm: comm.Allgatherv(BLOCK, [WHOLE, [16] * 6])),
    ("alltoall", lambda comm: comm.Dup().Alltoall(WHOLE, WHOLE)),
    ("reduce-scatter", lambda comm: comm.Reduce_scatter_block(WHOLE, BLOCK)),
]


@pytest.mark.parametrize(("pattern", "main"), COLLECTIVES)
def test_a_collective_is_its_pattern(pattern: str, main: Callable[[mpi.Comm], object]) -> None:
    expected = mpi.Pattern(pattern, 6, bytes=128).run()
    assert list(mpi.program(main, 6).run().ranks.finish) == list(expected.ranks.finish)


def test_an_array_without_dimensions_is_a_buffer() -> None:
    assert "send 8b" in mpi.program(lambda comm: comm.Bcast(np.array(1000, dtype=np.int64)), 2).to_goal()


def test_uneven_collectives_send_what_is_listed() -> None:
    def main(comm: mpi.Comm) -> None:
        comm.Gatherv(10 * comm.rank, [0, 10, 20])
        comm.Scatterv([0, 1, 0], comm.rank % 2)
        comm.Alltoallv([7] * 3, [7] * 3)
        comm.Barrier()

    barrier = mpi.Pattern("barrier", 3).messages
    assert mpi.program(main, 3).run().messages == 2 + 1 + 6 + barrier


def test_split_makes_rows_and_their_halves() -> None:
    seats = {}

    def main(world: mpi.Comm) -> None:
        world.Barrier()
        row = world.Split(world.rank // 4, key=-world.rank)
        if world.rank >= 4 and (half := row.Split(mpi.UNDEFINED if row.rank == 0 else row.rank % 2)):
            half.Bcast(8)
            seats[world.rank] = (row.rank, half.rank, half.size)
        world.Barrier()

    result = mpi.program(main, 8, {"bcast": "linear"}).run()
    assert seats == {6: (1, 0, 2), 5: (2, 0, 1), 4: (3, 1, 2)}
    assert result.messages == 2 * mpi.Pattern("barrier", 8).messages + 1


def test_mistakes_name_their_line() -> None:
    with pytest.raises(gnet.ModelError, match=r"test_mpi\.py:\d+: .*5"):
        mpi.program(lambda comm: comm.Send(1, dest=5), 2)
    with pytest.raises(gnet.ModelError, match="mismatched"):
        mpi.program(lambda comm: comm.rank or comm.Barrier(), 2)
    with pytest.raises(gnet.ModelError, match="not all ranks"):
        mpi.program(lambda comm: comm.rank or comm.Split(), 2)
    with pytest.raises(gnet.Error, match="ranks"):
        mpi.program(lambda comm: None, 0)
    with pytest.raises(gnet.Error, match="allreduce"):
        mpi.Pattern("alreduce", 4)
    with pytest.raises(gnet.Error, match="progress"):
        mpi.Machine(progres="cpu")


def test_a_communicator_does_not_outlive_its_program() -> None:
    kept: list[mpi.Comm] = []
    mpi.program(kept.append, 1)
    for use in (kept[0].Barrier, kept[0].Dup, kept[0].Split):
        with pytest.raises(gnet.ArgumentError, match="finished"):
            use()


def test_a_deadlock_lists_who_waits() -> None:
    with pytest.raises(gnet.DeadlockError) as caught:
        mpi.program(lambda comm: comm.Recv(8, (comm.rank + 1) % 3), 3).run()
    assert [(wait.rank, wait.waits_for, wait.in_cycle) for wait in caught.value.waits] == [
        (rank, (rank + 1) % 3, True) for rank in range(3)
    ]


def test_machines() -> None:
    assert mpi.Machine() == mpi.Machine(next(iter(mpi.machines())))
    assert mpi.Machine({"base": "loggopsim", "L": 7}) == mpi.Machine("loggopsim", L=7) != mpi.Machine(S=math.inf)


def test_ctrl_c_stops_a_run() -> None:
    pattern = mpi.Pattern("alltoall", 256)
    threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        while True:
            pattern.run()


def test_buffers_are_specified_as_in_mpi4py() -> None:
    data = np.zeros(100)

    def time_of(buffer: object) -> float:
        return mpi.program(lambda comm: comm.Allreduce(buffer, None, op=mpi.SUM), 2).run(LOGP).time

    specs = [[data, mpi.DOUBLE], [data, 3, mpi.DOUBLE], [data, 3, mpi.BYTE], [data, (5, 10)], [data, (5, 10), mpi.INT]]
    assert [time_of(spec) for spec in specs] == [120 + size - 1 for size in (800, 24, 3, 40, 20)]
    with pytest.raises(gnet.ArgumentError, match="1 is no array"):
        time_of([1, 2, 3])

    def gathering(blocks: list[object]) -> float:
        return mpi.program(lambda comm: comm.Gatherv(4 + 32 * comm.rank, blocks), 2).run(LOGP).time

    assert gathering([data, [1, 9], [0, 1], mpi.INT]) == gathering([data, ([1, 9], [0, 1]), mpi.INT]) == 120 + 35


def test_a_recording_runs_on_its_own_machine(tmp_path: Path, gnrun: Callable[..., Any]) -> None:
    def entry(kind: int, flavour: int, subject: int, first: int, second: int) -> bytes:
        return struct.pack("=HHIqq", kind, flavour, subject, first, second)

    header = struct.pack("=8s4I72s", b"GNETREC\n", 1, 0, 1, 0, b"host")
    site = entry(6, 0, 0, 0, 0) + struct.pack("=HHI16s", 8, 0, 15, b"MPI_Finalize\0a\0")
    (tmp_path / "rank-0.gnr").write_bytes(header + site + entry(1, 4, 0, 500, 600))
    (tmp_path / "machine.json").write_text('{"L": 77}')
    recording = mpi.load(tmp_path)
    assert recording.run().machine == recording.run(tmp_path / "machine.json").machine != recording.run(LOGP).machine
    assert recording.run().to_dict() == gnrun("mpi", tmp_path)
