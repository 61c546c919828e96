import gzip
import json
import os
import random
from pathlib import Path

import gnet
import pytest
from gnet import mpi

PUBLIC = Path(os.environ.get("GNET_SHARED_DIR", Path(__file__).resolve().parents[3] / "shared")) / "public/kineto"


def event(category, name, start, length, gpu=0, **arguments):
    return {"ph": "X", "cat": category, "name": name, "pid": gpu, "ts": start, "dur": length, "args": arguments}


def kernel(name, start, length, gpu=0, **arguments):
    return event("kernel", name, start, length, gpu, **arguments)


def write(path, events, rank=0, **more):
    text = json.dumps({"traceEvents": events, "distributedInfo": {"rank": rank}, **more}).encode()
    path.write_bytes(gzip.compress(text) if path.suffix == ".gz" else text)
    return path


QUARTER_HIDDEN = [kernel("gemm", 0, 20), kernel("ncclKernel_AllReduce_RING_LL", 10, 40)]


def rows(profile, name, *keys):
    return [tuple(row[key] for key in keys) for row in profile.to_dict()[name]]


@pytest.mark.skipif(not PUBLIC.is_dir(), reason="the public traces are absent")
@pytest.mark.parametrize(
    ("name", "communication", "hidden"),
    [("sampled_rank-0", 396199, 59216), ("sampled_rank-1", 379053, 75530), ("nccl_data", 46876.493, 7317.025)],
)
def test_public_traces(name, communication, hidden):
    profile = mpi.profile(PUBLIC / f"{name}.json.gz")
    assert (profile.communication, profile.hidden) == (communication, hidden)


def test_python_and_the_command_agree(tmp_path, gnrun):
    first = write(tmp_path / "a.json.gz", QUARTER_HIDDEN, rank=7)
    second = write(tmp_path / "b.json", [kernel("ncclDevKernel_Broadcast", 5, 10)], rank=2)
    (tmp_path / "settings.json").write_text('{"epochs": 3}')
    profile = mpi.profile(first, second)
    assert rows(profile, "ranks", "rank", "mu") == [(2, 0), (7, 0.25)]
    assert profile.mu == 0.2
    assert profile.to_dict() == gnrun("overlap", first, second) == gnrun("overlap", tmp_path)
    gnrun("overlap", tmp_path, "--report", tmp_path / "page.html")
    assert "allreduce" in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize("seed", range(10))
def test_agrees_with_counting_each_microsecond(tmp_path, seed):
    draw = random.Random(seed)
    names = ["gemm", "gemm", "ncclKernel_AllReduce", "ncclDevKernel_SendRecv"]
    events = [event("user_annotation", f"ProfilerStep#{step}", 100 * step, 99) for step in range(3)]
    kernels = []
    for number in range(60):
        name, gpu, launch = draw.choice(names), draw.randrange(2), draw.randrange(300)
        start, length = launch + draw.randrange(200), draw.randrange(30)
        events.append(kernel(name, start, length, gpu, correlation=number))
        events.append(event("cuda_runtime", "cudaLaunchKernel", launch, 1, correlation=number))
        events.append(event("gpu_memcpy", "Memcpy HtoD", start, 50, gpu))
        kernels.append((name, launch // 100, {(gpu, time) for time in range(start, start + length)}))
    draw.shuffle(events)

    def busy(wanted):
        return set().union(*(moments for name, step, moments in kernels if wanted(name, step)))

    def split(wanted):
        communicating = busy(lambda name, step: name != "gemm" and wanted(name, step))
        return len(communicating), len(communicating & busy(lambda name, _: name == "gemm"))

    profile = mpi.profile(write(tmp_path / "trace.json", events))
    assert (profile.communication, profile.hidden) == split(lambda *_: True)
    assert profile.computation == len(busy(lambda name, _: name == "gemm"))
    assert rows(profile, "steps", "step", "communication", "hidden") == [
        (n, *split(lambda _, step, n=n: step == n)) for n in range(3)
    ]
    assert sorted(rows(profile, "collectives", "collective", "communication", "hidden")) == [
        (kind, *split(lambda name, _, kind=kind: kind in name.lower())) for kind in ("allreduce", "sendrecv")
    ]


def test_times_keep_their_digits(tmp_path):
    text = json.dumps({"traceEvents": [kernel("gemm", "A", 0.002), kernel("nccl", "B", 0.004)]})
    path = tmp_path / "trace.json"
    path.write_text("\ufeff" + text.replace('"A"', "1700000000000000.001").replace('"B"', "1700000000000000.002"))
    assert mpi.profile(path).mu == 0.25


def test_the_arguments_name_the_collective(tmp_path):
    events = [kernel("ncclDevKernel_AllGather_RING_LL", 0, 1, **{"Collective name": "_reduce_scatter_base"})]
    assert rows(mpi.profile(write(tmp_path / "a.json", events)), "collectives", "collective") == [("reducescatter",)]


def test_a_rank_may_have_a_file_for_each_cycle(tmp_path):
    first = write(tmp_path / "a.json", QUARTER_HIDDEN)
    later = write(tmp_path / "b.json", QUARTER_HIDDEN, baseTimeNanoseconds=50_000)
    assert rows(mpi.profile(later, first), "ranks", "rank", "communication") == [(0, 80)]
    with pytest.raises(gnet.ModelError, match="holds rank 0 at the same time as"):
        mpi.profile(first, first)


def test_two_jobs_are_not_mixed(tmp_path):
    for size in (2, 4):
        write(tmp_path / f"{size}.json", QUARTER_HIDDEN, distributedInfo={"rank": size - 1, "world_size": size})
    with pytest.raises(gnet.ModelError, match="is from a job of 4 ranks"):
        mpi.profile(tmp_path)


def test_a_trace_is_not_a_schedule(tmp_path):
    for path in (write(tmp_path / "a.json.gz", QUARTER_HIDDEN), tmp_path):
        with pytest.raises(gnet.ModelError, match="a PyTorch trace cannot be replayed"):
            mpi.load(path)


WHOLE = json.dumps({"traceEvents": QUARTER_HIDDEN}).encode()
REFUSED = {
    "is empty": b"",
    "is cut short after 100 bytes": WHOLE[:100],
    "is cut short": gzip.compress(WHOLE)[:-4],
    "is a damaged gzip file": gzip.compress(WHOLE)[:-8] + bytes(8),
    "not valid JSON at byte": WHOLE.replace(b",", b";"),
    "unpack it first": gzip.compress(b"rank,kind"),
    "is a PDF document": b"%PDF-1.4",
    'has no "traceEvents"': b'{"L": 5}',
    "has no GPU kernels": WHOLE.replace(b'"kernel"', b'"cpu_op"'),
    'event 2 has an impossible "dur"': WHOLE.replace(b"40", b"-40"),
    'event 2 has an impossible "ts"': WHOLE.replace(b"10", b"1e99"),
    "nested at most": b"[" * 1000,
    "a text in a trace may have at most": b'{"a": "' + b"x" * 2**24 + b'x"}',
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_bad_file_is_named_for_what_it_is(tmp_path, message):
    (tmp_path / "trace").write_bytes(REFUSED[message])
    with pytest.raises(gnet.Error, match=f"trace: .*{message}"):
        mpi.profile(tmp_path / "trace")
