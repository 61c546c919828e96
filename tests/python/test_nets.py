"""Loading and running models: results, traces, errors and reports."""

import csv
import math
import os
import pickle
import signal
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gnet
import numpy as np
import pytest

CASES = sorted((Path(__file__).parents[1] / "data/nets").glob("*.xml"))
ENDLESS = {"customers": 1e15}


def test_the_result_is_gnruns(examples: Path, gnrun: Callable[..., Any]) -> None:
    result = gnet.load(examples / "queue.xml").run(seed=7, params={"servers": 2, "customers": 500}, until=300)
    expected = gnrun(examples / "queue.xml", "--seed", 7, "--set", "servers=2,customers=500", "--until", 300)
    assert result.to_dict() == expected
    assert all(hasattr(result, field) for field in expected)
    assert (result.stop, result.time, result.moves) == ("horizon", 300, expected["moves"])
    assert result.places["server"].mean_stay == expected["places"]["server"]["mean_stay"]
    assert [token.id for token in result.left] == [token["id"] for token in expected["left"]]


def test_overlap_has_the_closed_form(examples: Path) -> None:
    net = gnet.load(examples / "mpi/overlap.xml", {"tx": 3})
    result = net.run(params={"n": np.int64(8)})
    assert result.overlap is not None
    assert (result.overlap.mu, result.overlap.hidden) == pytest.approx((3 / 10, 9 * 3))
    assert result.tokens[0].chars["mu"] == result.overlap.mu
    assert net.params["n"] == 3


@pytest.mark.filterwarnings("ignore::gnet.ModelWarning")
@pytest.mark.parametrize("model", CASES, ids=lambda model: model.stem)
def test_the_trace_is_the_expected_one(model: Path) -> None:
    trace = gnet.load(model).run(trace=True).trace
    with model.with_suffix(".expected.csv").open() as file:
        expected = [(float(time), *rest) for time, *rest in list(csv.reader(file))[1:]]
    rows = list(zip(trace.time, trace.event, trace.token, trace.place, strict=True))
    assert sorted(rows) == sorted(expected)
    assert [row for row in rows if row[1] != "leave"] == [row for row in expected if row[1] != "leave"]


def test_a_frame_has_what_the_trace_file_has(examples: Path, tmp_path: Path) -> None:
    import pandas as pd

    result = gnet.load(examples / "bank.xml").run(trace=["waited"], trace_file=tmp_path / "bank.jsonl")
    frame, lines = result.trace.to_pandas(), pd.read_json(tmp_path / "bank.jsonl", lines=True, precise_float=True)
    assert len(frame) == len(lines) > 10
    for column in ("time", "event", "token", "place", "from"):
        assert frame[column].isna().equals(lines[column].isna())
        assert list(frame[column].dropna()) == list(lines[column].dropna())
    np.testing.assert_array_equal(frame.waited, [chars.get("waited", math.nan) for chars in lines.chars])
    assert frame.waited.max() > 0


def test_a_run_without_events(examples: Path) -> None:
    result = gnet.load(examples / "queue.xml").run(params={"customers": 0}, trace=["x"])
    assert math.isnan(result.mean_time_in_net)
    assert result.trace.to_pandas().shape == (0, 6)


def test_a_trace_must_be_asked_for(examples: Path) -> None:
    with pytest.raises(AttributeError, match="trace=True"):
        gnet.load(examples / "bank.xml").run().trace  # noqa: B018


def test_a_trace_never_replaces_the_model(examples: Path, tmp_path: Path) -> None:
    model = tmp_path / "model"
    model.write_bytes((examples / "bank.xml").read_bytes())
    with pytest.raises(gnet.ArgumentError, match="overwritten"):
        gnet.load(model).run(trace_file=model)


def test_parameters_apply_to_the_model_as_it_was_loaded(examples: Path, tmp_path: Path) -> None:
    model = tmp_path / "model.xml"
    model.write_bytes((examples / "queue.xml").read_bytes())
    net = gnet.load(model)
    model.write_text("<gn/>")
    assert net.run(params={"customers": 3}).tokens_left == 3
    assert list(gnet.sweep(net, {"customers": [4]}).rows.tokens_left) == [4]


def test_errors_have_the_librarys_message(examples: Path) -> None:
    with pytest.raises(OSError, match=r"missing\.xml"):
        gnet.load("missing.xml")
    with pytest.raises(gnet.Error, match="servers"):
        gnet.load(examples / "queue.xml").run(params={"server": 2})
    with pytest.raises(gnet.LimitError, match="10"):
        gnet.load(examples / "queue.xml").run(params={"arrivals": 100}, limits={"tokens": 10})
    with pytest.raises(gnet.ArgumentError, match="seed"):
        gnet.load(examples / "queue.xml").run(seed=-1)
    with pytest.raises(gnet.ModelError, match=r"^m\.xml:2: .*'x'") as caught:
        gnet.parse('<gn><tokens>\n<token id="a" host="x"/>\n<token id="b" host="y"/></tokens></gn>', name="m.xml")
    assert [problem.line for problem in caught.value.problems if problem.severity == "error"] == [2, 3]


def test_scripts_print_and_ask(capsys: pytest.CaptureFixture[str]) -> None:
    net = gnet.parse("""<gn charOnEntry="true">
        <places><place id="p" keep="true" char="token.chars.x.read(''); console.log('got', token.x)"/></places>
        <tokens><generator id="t" host="p" count="3" period="1"><char name="x">0</char></generator></tokens></gn>""")
    assert [token.chars["x"] for token in net.run(inputs={"x": [1.5, 2]}).tokens] == [1.5, 2, 2]
    assert "got 1.5" in capsys.readouterr().out
    net.run(inputs={"x": 1}, quiet=True)
    assert capsys.readouterr().out == ""


def test_ctrl_c_stops_a_run_which_can_go_on(examples: Path) -> None:
    sim = gnet.load(examples / "queue.xml").start(params=ENDLESS)
    threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()  # It could not run if the GIL were held.
    with pytest.raises(KeyboardInterrupt):
        sim.run()
    assert sim.result().stop == "interrupted"
    later = sim.time + 100
    assert sim.advance(later)
    assert sim.time == later


def test_a_run_keeps_other_threads_out(examples: Path) -> None:
    sim = gnet.load(examples / "queue.xml").start(params=ENDLESS)
    refusals = []

    def meddle() -> None:
        time.sleep(0.05)
        for attempt in (sim.step, sim.result, lambda: sim.tokens("line")):
            try:
                attempt()
            except gnet.ArgumentError as error:
                refusals.append(error)
        os.kill(os.getpid(), signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        threading.Thread(target=meddle).start()
        sim.run()
    assert len(refusals) == 3


def test_nets_and_results_can_be_pickled(examples: Path) -> None:
    net = pickle.loads(pickle.dumps(gnet.load(examples / "queue.xml", {"customers": 7})))
    result = net.run(trace=True)
    assert result.tokens_left == 7
    copy = pickle.loads(pickle.dumps(result))
    assert (copy.to_dict(), list(copy.trace.token)) == (result.to_dict(), list(result.trace.token))


def test_nets_and_results_display_themselves(examples: Path) -> None:
    net = gnet.load(examples / "bank.xml")
    assert (net._repr_svg_() or "").startswith("<svg")
    assert "tikzpicture" in net.draw("tikz")
    result = net.run(seed=3)
    assert result.to_html() == net.run(seed=3, report=True).to_html() != net.run(until=100).to_html()
    frame = result._repr_html_() or ""
    assert frame.startswith("<iframe") and "teller" in frame and frame.count("<") == 2


def test_drawings_are_saved_and_layouts_written(examples: Path, tmp_path: Path) -> None:
    document = gnet.Document.load(examples / "mpi/overlap.xml")
    net = document.build({"n": 1})
    net.save_drawing(tmp_path / "net.svg", tokens=True)
    assert (tmp_path / "net.svg").read_text() == net.draw(tokens=True) != net.draw()
    assert net.draw("png", dpi=30).startswith(b"\x89PNG") and net.draw("pdf").startswith(b"%PDF")
    document.write_layout({"n": 1})
    assert document.build({"n": 1}).draw(layout="own") == net.draw()
    assert document.build({"n": 2}).draw().count("<circle") == 11


def test_a_report_never_shows_a_later_state(examples: Path) -> None:
    sim = gnet.load(examples / "bank.xml").start()
    sim.step()
    early = sim.result()
    assert "teller" in early.to_html()
    sim.step()
    assert early._repr_html_() is None


def test_full_javascript(examples: Path, gnrun: Callable[..., Any]) -> None:
    try:
        net = gnet.load(examples / "automaton.json")
    except gnet.ModelError as error:
        assert "without QuickJS" in str(error)
        pytest.skip("the package was built without QuickJS")
    assert net.run().to_dict() == gnrun(examples / "automaton.json")


def test_a_table_shows_its_first_rows_in_a_notebook() -> None:
    tokens = "<tokens><generator id='g' host='a&lt;b' period='1'/></tokens>"
    net = gnet.parse(f"<gn time='30'><places><place id='a&lt;b'/></places>{tokens}</gn>")
    page = net.run(trace=True).trace._repr_html_()
    assert "<td>19</td><td>enter</td><td>g_20</td><td>a&lt;b</td><td></td>" in page
    assert "g_21" not in page and "20 of 30 rows" in page


def test_a_traceback_lists_the_other_mistakes() -> None:
    with pytest.raises(gnet.ModelError, match="capacty") as raised:
        gnet.parse("<gn><places><place id='a' capacty='1'/>\n<place id='b' kep='1'/></places></gn>")
    assert vars(raised.value)["__notes__"] == ["model:2: unknown attribute 'kep' of <place>; did you mean 'keep'?"]


def test_a_plain_save_has_the_long_form_or_names_what_it_lacks(tmp_path: Path) -> None:
    short = "<gn><place ids='a b' {}/><transition id='Z' from='a' to='b'/><token id='t' host='a'/></gn>"
    path = tmp_path / "plain.xml"
    gnet.parse(short.format("")).save(path, plain=True)
    assert '<input ref="a"/>' in path.read_text()
    assert gnet.load(path).run().moves == 1
    with pytest.raises(gnet.ModelError, match="delay is not part of plain XGN"):
        gnet.parse(short.format("delay='2'")).save(path, plain=True)


def test_a_net_is_saved_in_the_format_that_the_name_asks_for(examples: Path, tmp_path: Path) -> None:
    with pytest.raises(gnet.ModelError, match="OnlineGN cannot express"):
        gnet.load(examples / "queue.xml").save(tmp_path / "queue.json")
    assert not (tmp_path / "queue.json").exists()
