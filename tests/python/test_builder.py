"""Nets that are built in Python, their callables, and stepping."""

import gc
import inspect
import math
import traceback
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gnet
import numpy as np
import pytest
from gnet import Builder, State, Token, builder, ifs
from gnet._c import ffi, field_types


def queue(interval: Any, delay: Any) -> gnet.Net:
    net = Builder("queue", clock="event", params={"service": 1})
    net.place("line")
    net.place("server", capacity=1, delay=delay)
    net.place("done")
    net.transition("start", "line", "server")
    net.transition("finish", "server", "done")
    net.generator("customer", "line", interval=interval, count=1000)
    return net.build()


def passage(characteristic: Any = "", predicate: Any = True, **chars: object) -> gnet.Net:
    """One token, which goes from a to b and stays there."""
    net = Builder(horizon=5)
    net.transition("Z", net.place("a"), net.place("b", keep=True, characteristic=characteristic), predicate)
    net.token("t", "a", chars)
    return net.build()


@pytest.mark.parametrize(
    ("options", "spec"),
    [
        (builder.NetOptions, "gn_net_spec"),
        (builder.PlaceOptions, "gn_place_spec"),
        (builder.TransitionOptions, "gn_transition_spec"),
        (builder.GeneratorOptions, "gn_source_spec"),
    ],
)
def test_the_options_are_fields_of_the_specs(options: type, spec: str) -> None:
    assert options.__annotations__.keys() <= field_types(ffi.typeof(spec)).keys()


def test_scripts_callables_and_the_file_agree(examples: Path) -> None:
    expected = gnet.load(examples / "queue.xml").run(seed=5, params={"customers": 1000, "service": 2}).to_dict()
    scripts = queue("exponential(0.8)", "exponential(service)")
    callables = queue(lambda sim: sim.exponential(0.8), lambda _, sim: sim.exponential(sim.params["service"]))
    for net in (scripts, callables, gnet.parse(scripts.to_xml())):
        assert net.run(seed=5, params={"service": 2}).to_dict() == expected
    with pytest.raises(gnet.ArgumentError, match="servise"):
        scripts.run(params={"servise": 2})


def test_euclid_with_an_index_matrix() -> None:
    def reduce(token: Token) -> None:
        token.a, token.b = token.b, token.a % token.b

    net = Builder()
    net.place("start")
    net.place("loop", characteristic=reduce)
    net.place("end", keep=True)
    cells: dict[tuple[str, str], gnet.functions.Predicate] = {
        ("start", "loop"): True,
        ("loop", "loop"): lambda token: token.b != 0,
        ("loop", "end"): "token.b == 0",
    }
    net.transition("Z", ["start", "loop"], ["loop", "end"], cells)
    net.token("pair", "start", {"a": 1071, "b": 462}, history={"a": 10})
    sim = net.build().start()
    assert sim.run().tokens == [gnet.TokenResult("pair", "end", {"a": 21, "b": 0})]
    assert sim.tokens("end")[0].history("a") == (1071, 462, 147, 21)


def test_splitting_and_merging() -> None:
    def add(absorber: Token, newcomer: Token) -> None:
        absorber.x += newcomer.x

    net = Builder()
    branches = [net.place(f"b{i}", characteristic=lambda token, i=i: setattr(token, "x", 10**i)) for i in range(3)]
    net.transition("fork", net.place("in"), branches, split=True)
    net.transition("join", branches, net.place("out", keep=True, merge=True, merge_rule=add), type="all")
    net.token("t", "in")
    assert [token.chars for token in net.build().run().tokens] == [{"x": 111}]


def test_arc_capacities_and_a_stop() -> None:
    net = Builder(stop=lambda sim: sim.count("b") >= 4)
    net.transition("Z", net.place("a"), net.place("b", keep=True), moves_all=True, capacities={("a", "b"): 2})
    for i in range(9):
        net.token(f"t{i}", "a")
    result = net.build().run()
    assert (result.stop, result.time, result.places["b"].tokens) == ("condition", 2, 4)


def test_a_subnet_calls_python_too() -> None:
    sub = Builder()
    sub.transition(
        "Z", sub.place("in"), sub.place("out", characteristic=lambda t, sim: setattr(t, "n", sim.count("out")))
    )
    net = Builder()
    net.transition("A", net.place("a"), net.place("box", subnet=sub.build()))
    net.transition("B", "box", net.place("b", keep=True))
    net.token("t", "a")
    built = net.build()
    del sub, net
    gc.collect()
    assert built.run().tokens[0].chars["n"] == 1


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (2.5, 2.5),
        (3.0, 3),
        (True, True),
        (None, None),
        ('ток "x"', 'ток "x"'),
        ([1, ["a", 2.5], []], (1, ("a", 2.5), ())),
        (np.arange(2), (0, 1)),
        (np.float32(0.5), 0.5),
        (np.bool_(False), False),
    ],
)
def test_values_come_back(value: object, expected: object) -> None:
    sim = passage(lambda token: setattr(token, "later", value), first=value).start()
    sim.run()
    (token,) = sim.tokens("b")
    assert token.chars == {"first": expected, "later": expected}
    assert type(token.first) is type(token["later"]) is type(expected)


def test_values_that_cannot_be_stored() -> None:
    sim = passage().start()
    token = sim.add_token("a")
    cycle: list[object] = []
    cycle.append(cycle)
    for value, error in ((object(), TypeError), ({"a": 1}, TypeError), ("a\0", ValueError), (cycle, RecursionError)):
        with pytest.raises(error):
            token.x = value
    assert "x" not in token
    with pytest.raises(AttributeError, match="no characteristic 'x'"):
        token.x  # noqa: B018


@pytest.mark.parametrize(("degrees", "place"), [(ifs.Pair(0.6, 0.3), "b"), ((0.3, 0.6), "a"), ([0.3, 0.6], "a")])
def test_fuzzy_predicates(degrees: tuple[float, float], place: str) -> None:
    assert passage(predicate=lambda: degrees).run().tokens[0].place == place


def test_only_a_pure_predicate_lets_its_token_sleep() -> None:
    calls: list[float] = []

    def closed(token: Token) -> bool:
        calls.append(token.x)
        return False

    assert passage(predicate=closed, x=1).run().stop == "horizon"
    assert passage(predicate=gnet.pure(closed), x=2).run().stop == "quiescent"
    assert calls == [1, 1, 1, 1, 2]


def test_an_exception_comes_back_intact() -> None:
    raised = ZeroDivisionError("mine")

    def fail() -> None:
        raise raised

    sim = passage(fail).start()
    with pytest.raises(ZeroDivisionError) as caught:
        sim.run()
    assert caught.value is raised
    assert traceback.extract_tb(caught.tb)[-1].name == "fail"
    with pytest.raises(gnet.RunError, match=r"test_builder\.py:\d+: ZeroDivisionError: mine .*token 't'"):
        sim.step()
    assert passage().run().moves == 1


def test_a_measure_must_be_a_number() -> None:
    with pytest.raises(TypeError, match="NoneType"):
        queue(1, lambda: None).run()


def test_mistakes_name_their_line() -> None:
    net = Builder()
    net.place("a")
    net.transition("Z", "a", "nowhere")
    line = inspect.stack()[0].lineno - 1
    with pytest.raises(gnet.ModelError, match=rf"test_builder\.py:{line}: .*nowhere"):
        net.build()
    with pytest.raises(TypeError, match="capacty"):
        net.place("b", capacty=1)  # type: ignore[call-arg]
    with pytest.raises(gnet.ArgumentError, match="stepped, event"):
        Builder(clock="wall")  # type: ignore[arg-type]


def test_warnings_are_pythons() -> None:
    net = Builder()
    net.transition("Z", net.place("a"), net.place("b"), False)
    net.token("t", "a")
    with pytest.warns(gnet.ModelWarning) as caught:
        net.build()
    assert caught[0].filename == __file__


USES: list[Callable[[Token], object]] = [
    lambda token: token.x,
    lambda token: token.id,
    lambda token: token.place,
    lambda token: token.chars,
    lambda token: "x" in token,
    lambda token: setattr(token, "x", 1),
    lambda token: token.hold(1),
    Token.release,
    Token.remove,
]


@pytest.mark.parametrize("use", USES)
def test_a_stale_token_raises(use: Callable[[Token], object]) -> None:
    kept: list[Token] = []
    passage(kept.append, x=1).run()
    gc.collect()
    sim = passage().start()
    kept.append(sim.add_token("a"))
    sim.step()
    twin = sim.add_token("a")
    sim.tokens("a")[-1].remove()
    for token in (*kept, twin):
        with pytest.raises(gnet.StaleTokenError):
            use(token)


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("role", ["predicate", "split", "delay", "merge_key", "absorber", "newcomer"])
def test_any_use_in_any_function_is_safe(role: str, use: Callable[[Token], object]) -> None:
    def function(wanted: str) -> Callable[[Token], bool]:
        return lambda token: (role == wanted and use(token), True)[1]

    def merge(absorber: Token, newcomer: Token) -> None:
        function("absorber")(absorber)
        function("newcomer")(newcomer)

    net = Builder(horizon=20)
    net.place("b", keep=True, merge=True, merge_rule=merge, merge_key=function("merge_key"))
    net.place("c", delay=function("delay"))
    net.transition("Z", net.place("a"), ["b", "c"], function("predicate"), split=function("split"))
    net.generator("t", "a", {"x": 1}, count=5)
    try:
        assert net.build().run().tokens_entered == 5
    except gnet.RunError as error:
        assert "must not change" in str(error)


def test_stepping_and_changing_a_run() -> None:
    sim = queue(10, 3).start(trace=True)
    assert sim.advance(12)
    assert (sim.time, [token.id for token in sim.tokens("server")]) == (12, ["customer_2"])
    for _ in range(300):
        sim.add_token("line", "extra").hold(math.inf)
    for token in sim.tokens("line")[1:]:
        token.remove()
    (last,) = sim.tokens("line")
    last.priority = 5
    last.release()
    sim.place_chars("server").busy = True
    while sim.count("line"):
        assert sim.step()
    result = sim.result()
    assert (sim.time, result.trace.token[-1], result.places["server"].chars) == (13, "extra_1", {"busy": True})
    with pytest.raises(KeyError, match="nowhere"):
        sim.count("nowhere")
    with pytest.raises(gnet.RunError, match="full"):
        sim.add_token("server")


def test_a_function_can_neither_step_nor_outlive_its_run() -> None:
    kept: list[State] = []
    passage(lambda _, sim: kept.append(sim)).run()
    with pytest.raises(gnet.ArgumentError, match="over"):
        kept[0].add_token("a")
    with pytest.raises(gnet.ArgumentError, match="under way"):
        passage(lambda _, sim: sim.step()).run()


def test_a_function_may_run_another_net() -> None:
    inner = queue(lambda: 2, lambda: 1)
    result = passage(lambda token: setattr(token, "time", inner.run().time)).run()
    assert result.tokens[0].chars == {"time": 1999}


def test_a_cycle_through_a_function_is_collected() -> None:
    def make() -> weakref.ref[gnet.Simulation]:
        kept: list[object] = []
        sim = passage(lambda token, sim: kept.extend((token, sim))).start()
        sim.run()
        return weakref.ref(sim)

    sim = make()
    gc.collect()
    assert sim() is None


def test_short_forms_are_those_of_a_file():
    builder = gnet.Builder("short")
    builder.transition("fill", "in, a b", "w1..w2")
    builder.transition("odd one", "c, d", ["in"])
    builder.transition(
        "Z",
        matrix="""
                   | big | small
            w1..w2 | Big | true
        """,
        capacities="| big\nw1 | 2",
    )
    builder.places("in a b w1..w2")
    builder.places("big small", keep=True)
    builder.place("c, d")
    builder.predicate("Big", "token.q > 1", description="it is large")
    for q, host in enumerate(["a", "b", "c, d"]):
        builder.token(f"t{q}", host, {"q": q})
    net = builder.build()
    assert net.transitions["fill"].inputs == ("in", "a", "b")
    assert net.transitions["odd one"].inputs == ("c, d",)
    assert [arc.capacity for arc in net.transitions["Z"].arcs if arc.output == "big"] == [2, float("inf")]
    assert net.predicates["Big"].description == "it is large"
    for same in net, gnet.parse(net.to_xml()):
        assert [same.run().places[place].entered for place in ("big", "small")] == [1, 2]

    builder.transition("ragged", matrix="| x | y\nbig | true")
    with pytest.raises(gnet.ModelError, match="row 'big' has 1 cell"):
        builder.build()


def test_a_net_in_words_is_saved_but_not_run():
    builder = gnet.Builder(description="a shop")
    builder.place("shelf", description="goods for sale", delay=gnet.words("a day", 24))
    builder.place("bag", characteristic=gnet.words("price"))
    builder.transition("buy", "shelf", "bag", "a customer wants it")
    net = gnet.parse(builder.build().to_xml())
    assert net.places["shelf"].description == "goods for sale"
    described = [(function.script, function.description) for function in net.functions]
    assert described == [("24", "a day"), (None, "price"), (None, "a customer wants it")]
    with pytest.raises(gnet.ModelError, match=r"predicate of transition 'buy'.*char of place 'bag'"):
        net.run()
