import json
import math
import pickle
import subprocess
import sysconfig
from dataclasses import asdict

import gnet
import pytest

LINE = """<gn clock="event">
  <params><param name="n" value="2"/></params>
  <places>
    <!-- The stations. -->
    <repeat var="i" from="0" to="n"><place id="l{i}" capacity="{i + 1}" delay="3"/></repeat>
  </places>
  <transitions>
    <transition id="Z">
      <inputs>l0 l1</inputs><outputs>l1 l2</outputs>
      <predicates><predicate input="l1" output="l2">ready</predicate><predicate input="l0" output="l1">true</predicate>
      </predicates>
      <capacities>4 5 6 7</capacities>
    </transition>
  </transitions>
  <tokens><token id="t" host="l0"><char name="x">2 * n</char></token></tokens>
  <functions>function ready() { return true }</functions>
</gn>
"""


def test_an_edit_changes_only_its_own_text_and_the_run(tmp_path):
    path = tmp_path / "line.xml"
    path.write_bytes(LINE.replace("\n", "\r\n").encode("utf-16"))
    net = gnet.load(path)
    net.places["l1"].element["delay"] = 5
    net.document.save()
    assert path.read_bytes() == LINE.replace('delay="3"', 'delay="5"').replace("\n", "\r\n").encode("utf-16")
    assert (net.run().time, gnet.load(path).run().time) == (9, 15)


@pytest.mark.parametrize("read", [gnet.Document.load, lambda path: gnet.load(path).document])
def test_a_save_keeps_what_was_written_to_the_file_meanwhile(tmp_path, read):
    path = tmp_path / "line.xml"
    path.write_text(LINE)
    document = read(path)
    for name in ("first", "second"):
        document.root["name"] = name
        document.save()
    theirs = path.read_text().replace("second", "theirs")
    path.write_text(theirs)
    document.save(tmp_path / "copy.xml")
    with pytest.raises(gnet.FileError, match="has changed since"):
        document.save()
    assert path.read_text() == theirs
    assert sorted(file.name for file in tmp_path.iterdir()) == ["copy.xml", "line.xml"]
    document.save(overwrite=True)
    document.save()
    assert path.read_bytes() == document.to_bytes()


def test_elements_are_added_moved_and_removed():
    document = gnet.Document.parse(LINE)
    places = document.find("places")
    place = places.insert("place", {"id": "end", "keep": True})
    assert (place.xml, place.line, place.parent) == ('<place id="end" keep="true"/>', 6, places)
    place.move(places, before=places.children[0])
    with pytest.warns(gnet.ModelWarning, match="unreachable"):
        net = document.build()
    assert net.places == ["end", "l0", "l1", "l2"]
    assert net.places["end"].element == place
    del place["keep"]
    assert dict(place.attributes) == {"id": "end"}
    place.remove()
    assert document.to_bytes() == pickle.loads(pickle.dumps(document)).to_bytes() == LINE.encode()
    with pytest.raises(gnet.ArgumentError, match="removed"):
        place["id"]
    with pytest.raises(KeyError, match="end"):
        document.find("place", "end")
    with pytest.raises(gnet.ArgumentError, match="different documents"):
        places.move(gnet.Document.parse(LINE).root)

    document.find("predicate").text = "1 <"
    assert [(problem.severity, problem.line) for problem in document.check()] == [("error", 10)]


def test_a_net_shows_its_parts():
    net = gnet.parse(LINE)
    assert (net.places, net.transitions, net.places[-1]) == (["l0", "l1", "l2"], ["Z"], "l2")
    place = net.places["l1"]
    assert (place.capacity, place.delay.script, place.feeder, place.taker, place.line) == (2, "3", "Z", "Z", 5)
    assert place.element["id"] == "l{i}"
    assert net.transitions["Z"].inputs == ("l0", "l1")
    arcs = [(arc.input, arc.output, arc.predicate.script, arc.capacity) for arc in net.arcs]
    assert arcs == [("l0", "l1", "true", 4), ("l1", "l2", "ready", 7)]
    assert net.arcs[1].element.text == "ready"
    assert [(char.name, char.value) for char in net.tokens["t"].chars] == [("x", 4)]
    assert [function.role for function in net.functions] == ["delay"] * 3 + ["predicate"] * 2
    assert net.code[0].text == "function ready() { return true }"


def test_a_built_net_shows_its_parts_too():
    builder = gnet.Builder()
    builder.transition("Z", builder.place("a"), [builder.place("b"), builder.place("c")], lambda: True)
    net = builder.build()
    assert [(arc.output, arc.predicate.script, arc.capacity) for arc in net.arcs] == [
        ("b", None, math.inf),
        ("c", None, math.inf),
    ]
    assert net.document is None
    assert net.places["a"].element is None


@pytest.mark.parametrize(
    "text",
    [
        LINE,
        LINE.replace(' clock="event"', ' xmlns="http://www.clbme.bas.bg/GN"').replace('"3"', '"0.5"'),
        LINE.replace("ready<", "redy<")
        .replace("capacity", "capcity")
        .replace("{i + 1}", "0")
        .replace('"l0"><', '"x"><'),
        "<gn>\n<places></gn>",
        "<pnml/>",
        None,
    ],
)
def test_check_finds_what_the_command_does(text, tmp_path):
    path = tmp_path / "model.xml"
    if text is not None:
        path.write_text(text)
    command = [f"{sysconfig.get_path('scripts')}/gnrun", "check", path, "--set", "n=2", "--json"]
    listed = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    assert [asdict(problem) for problem in gnet.check(path, {"n": 2})] == listed["errors"] + listed["warnings"]
    assert text == LINE or listed["errors"] + listed["warnings"]
