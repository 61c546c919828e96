"""Nets as operands."""

import gc
import inspect
import pickle
from pathlib import Path

import gnet
import pytest
from gnet import Builder

EXAMPLES = Path(__file__).parents[2] / "examples"


def pause() -> gnet.Net:
    net = Builder("pause", clock="event")
    net.transition("start", net.place("in"), net.place("wait", delay=lambda: 3))
    net.transition("end", "wait", net.place("out", keep=True))
    net.token("job", "in")
    return net.build()


def test_a_net_outlives_the_components_whose_functions_it_calls() -> None:
    host = Builder(clock="event")
    host.include(pause(), "a.", {"out": "b.in"})
    host.include(pause(), "b.", without="job")
    net = host.build()
    del host
    gc.collect()
    assert net.run().time == 6


def test_a_place_is_replaced_by_a_net() -> None:
    host = Builder(clock="event")
    host.include(pause(), joins={"wait": ("s.line", "s.done")})
    host.include(gnet.component("station", {"service": 7}), "s.")
    net = host.build()
    assert "wait" not in net.places
    assert net.run().time == pickle.loads(pickle.dumps(net)).run().time == 7


def test_a_component_keeps_its_subnets() -> None:
    host = Builder(clock="event")
    host.include(gnet.load(EXAMPLES / "factory.xml"))
    net = host.build()
    del host
    gc.collect()
    assert net.run(until=500).moves == gnet.load(EXAMPLES / "factory.xml").run(until=500).moves > 0


def test_a_clash_names_both_lines() -> None:
    host, station = Builder(), gnet.component("station")
    line = inspect.stack()[0].lineno
    host.include(station)
    host.include(station)
    with pytest.raises(gnet.ModelError, match=rf"py:{line + 2}: place 'line'.*py:{line + 1}"):
        host.build()


def test_the_shipped_components_are_listed() -> None:
    reduce = gnet.components()["reduce"]
    assert (reduce.params["op"], reduce.description[:10]) == ("sum", "MPI_Reduce")
    assert len(gnet.parse(reduce.xml).places) == len(gnet.component("reduce").places) == 9
    assert len(gnet.component("bcast").with_params({"n": 10}).places) == 23
    with pytest.raises(gnet.ModelError, match="bcast"):
        gnet.component("broadcast")


def test_an_included_part_knows_its_element() -> None:
    element = gnet.load(EXAMPLES / "mpi/application.xml").places["gather.l_2"].element
    assert element is not None
    assert (element.tag, element["component"]) == ("include", "reduce")
