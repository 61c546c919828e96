"""Building a net in Python. The options are the fields of the C library's specs, which also gives their defaults."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from numbers import Real
from typing import TYPE_CHECKING, Any, Literal, TypedDict

import numpy as np

from gnet._c import C, call, caller, fetch, ffi, lib, own, reporting
from gnet.errors import ArgumentError
from gnet.functions import MergeRule, OfRun, OfToken, Predicate, SpecMemory, Truth
from gnet.net import Engine, Net, Params, Source

if TYPE_CHECKING:
    from typing_extensions import Unpack


class NetOptions(TypedDict, total=False):
    description: str
    clock: Literal["stepped", "event"]
    time_start: float
    time_step: float
    horizon: float
    outputs_as_listed: bool
    inclusive_life_time: bool
    char_on_entry: bool
    outputs_by_arcs: bool
    visit_by_transitions: bool
    visit_by_tokens: bool
    split_into_parts: bool
    overfill: bool
    passage: str
    language: Literal["javascript", "gntcfl"]
    engine: Engine
    stop: OfRun[Truth]
    on_start: OfRun[object]
    on_step: OfRun[object]
    on_end: OfRun[object]


class PartOptions(TypedDict, total=False):
    name: str
    description: str
    priority: float


class PlaceOptions(PartOptions, total=False):
    capacity: float
    keep: bool
    characteristic: OfToken[object]
    delay: float | OfToken[float]
    merge: bool
    merge_key: OfToken[float]
    merge_rule: MergeRule
    activity: Literal["idle", "compute", "communicate"]
    rank: int | OfToken[int]
    estimate: float | OfToken[float]
    entry: str
    position: tuple[float, float]


class TransitionOptions(PartOptions, total=False):
    start_time: float
    life_time: float
    type: str
    condition: OfRun[Truth]
    theta1: float | OfRun[float]
    theta2: float | OfRun[float]
    passage: str
    degrees: str
    moves_all: bool
    capacities_per_period: bool
    split: Predicate
    default_predicate: Predicate
    position: tuple[float, float]
    size: tuple[float, float]


class TokenOptions(PartOptions, total=False):
    entering: float
    leaving: float


class GeneratorOptions(TokenOptions, total=False):
    count: float
    period: float
    predicate: OfRun[Truth]
    interval: float | OfRun[float]
    kind: Literal["periodic", "conditional", "random", "interval"]


class Builder:
    """Parts name each other by id, in any order. Nothing is checked until `build`, whose messages name the line."""

    def __init__(self, name: str = "net", params: Params | None = None, **options: Unpack[NetOptions]) -> None:
        self._memory = SpecMemory()
        self._params = dict(params or {})
        self._spec = self._describe("gn_net_spec", lib.gn_net_defaults(self._memory.text(name)), options)
        self._spec.clock_is_stated = "clock" in options
        self._parts: list[tuple[C, C]] = []  # A function of the C builder, and its spec.
        self._subnets: list[Net] = []  # And components, whose sub-nets and functions the net also needs.
        self._place_ids: set[str] = set()

    def place(
        self,
        id: str,
        *,
        chars: Mapping[str, Any] | None = None,
        history: Mapping[str, float] | None = None,
        subnet: Net | None = None,
        **options: Unpack[PlaceOptions],
    ) -> str:
        """Adds a place, and gives its id."""
        self._place_ids.add(id)
        self._parts.append((lib.gn_builder_add_place, self._place(id, chars, history, subnet, options)))
        return id

    def places(
        self,
        ids: str,
        *,
        chars: Mapping[str, Any] | None = None,
        history: Mapping[str, float] | None = None,
        subnet: Net | None = None,
        **options: Unpack[PlaceOptions],
    ) -> str:
        """Adds places that are alike, from a list such as "queue, l1..l5", and gives that list."""
        self._parts.append(
            (partial(call, lib.gn_builder_add_places), self._place(ids, chars, history, subnet, options))
        )
        return ids

    def transition(
        self,
        id: str,
        inputs: str | Sequence[str] = (),
        outputs: str | Sequence[str] = (),
        predicates: Predicate | Mapping[tuple[str, str], Predicate] | None = None,
        *,
        matrix: str | None = None,
        capacities: str | Mapping[tuple[str, str], float] | None = None,
        subnet: Net | None = None,
        **options: Unpack[TransitionOptions],
    ) -> str:
        """`predicates` is one for all cells, by default true, or else some by (input, output), and the rest false.

        Text is read as in a model file: `inputs` and `outputs` as lists of places, `matrix` and `capacities` as tables.
        """
        spec = self._describe("gn_transition_spec", lib.gn_transition_defaults(self._memory.text(id)), options)
        if isinstance(predicates, Mapping):
            cells = [{"input": a, "output": b, "predicate": test} for (a, b), test in predicates.items()]
            spec.arcs, spec.arc_count = self._array("gn_arc_spec", cells)
        elif predicates is not None:
            self._memory.fill(spec, {"default_predicate": predicates})
        for side, places in ("input", inputs), ("output", outputs):
            ports, count = self._array("gn_port", [{"place": place} for place in _listed(places)])
            setattr(spec, f"{side}_count", count)
            setattr(spec, f"{side}s", ports)
        if isinstance(capacities, Mapping) and capacities:
            arcs = [(a, b) for a in _listed(inputs) for b in _listed(outputs)]
            if strays := capacities.keys() - arcs:
                raise ArgumentError(f"capacities: {id!r} has no arc {strays.pop()}")
            spec.capacities = self._memory.new("double[]", [capacities.get(arc, float("inf")) for arc in arcs])
        self._set_subnet(spec, subnet)
        texts = {"from": inputs, "to": outputs, "matrix": matrix, "capacities": capacities}
        notation = {name: text for name, text in texts.items() if isinstance(text, str)}
        self._parts.append((partial(_add_transition, self._place_ids, notation), spec))
        return id

    def predicate(self, id: str, code: str | None = None, *, description: str | None = None) -> str:
        """Adds a predicate with a name, such as W52, for tests to use."""
        spec = self._memory.fill(self._memory.new("gn_predicate_spec *"), {"id": id})
        spec.test = self._describe("gn_function", None, {"script": code, "description": description})[0]
        self._parts.append((lib.gn_builder_add_predicate, spec))
        return id

    def token(
        self,
        id: str,
        host: str,
        chars: Mapping[str, Any] | None = None,
        *,
        history: Mapping[str, float] | None = None,
        **options: Unpack[TokenOptions],
    ) -> str:
        """Adds one token. `history` says how many values a characteristic remembers."""
        return self._add_source(id, host, chars or {}, history or {}, options)

    def generator(
        self,
        id: str,
        host: str,
        chars: Mapping[str, Any] | None = None,
        *,
        history: Mapping[str, float] | None = None,
        **options: Unpack[GeneratorOptions],
    ) -> str:
        """Adds a source of tokens, whose kind follows from `interval`, `predicate` or `period`."""
        ways = [way for way in ("interval", "predicate", "period") if way in options]
        if len(ways) > 1:
            raise ArgumentError(f"a generator cannot have both {ways[0]} and {ways[1]}")
        kind = "interval" if "interval" in options else "conditional" if "predicate" in options else "periodic"
        return self._add_source(id, host, chars or {}, history or {}, {"kind": kind, **options})

    def include(
        self,
        net: Net,
        prefix: str = "",
        joins: Mapping[str, str | tuple[str, str]] | None = None,
        *,
        without: str | Sequence[str] = (),
    ) -> None:
        """Adds the parts of another net, with `prefix` before their ids.

        joins: makes each of its places one with a place of this net. A pair (to, from) replaces the place instead: its
        feeder feeds `to`, and its taker takes from `from`.
        without: its transitions and tokens to leave out.
        """
        if not isinstance(net, Net):
            raise TypeError(f"include takes a Net, from load, component or build, not a {type(net).__name__}")
        spec = self._describe("gn_inclusion", None, {"net": net._c, "prefix": prefix})
        pairs = {place: (to, None) if isinstance(to, str) else to for place, to in (joins or {}).items()}
        ends = [{"place": place, "to": to, "from": start} for place, (to, start) in pairs.items()]
        spec.joins, spec.join_count = self._array("gn_join", ends)
        left_out = [without] if isinstance(without, str) else list(without)
        spec.without, spec.without_count = self._memory.texts(left_out), len(left_out)
        self._subnets.append(net)
        self._parts.append((lib.gn_builder_include, spec))

    def code(self, text: str) -> None:
        """Adds definitions of functions, in the net's language."""
        self._parts.append((lib.gn_builder_add_code, self._describe("gn_code", None, {"text": text})))

    def build(self) -> Net:
        """Checks and compiles the net. The builder can be added to, and built again."""
        return self._build(list(self._parts), self._params)

    def _build(self, parts: list[tuple[C, C]], params: Params) -> Net:
        if unknown := params.keys() - self._params:
            raise ArgumentError(f"the net has no parameter {unknown.pop()!r}, only {list(self._params)}")
        memory, reporter = SpecMemory(), ffi.new("gn_reporter *")
        for name, value in params.items():
            param = {"name": name, "text" if isinstance(value, str) else "number": value}
            parts = [*parts, (lib.gn_builder_add_param, memory.fill(memory.new("gn_param *"), param))]
        with reporting(memory, reporter) as problems:
            builder = lib.gn_builder_create(self._spec)
            try:
                for add, spec in parts:
                    add(builder, spec)
            except BaseException:
                lib.gn_builder_destroy(builder)
                raise
            needs = [subnet._c for subnet in self._subnets]
            pointer = own(fetch(lib.gn_builder_finish, builder, reporter), lib.gn_net_destroy, *needs)
        remake: Callable[[Params], Net] = partial(self._build, parts[: len(parts) - len(params)])
        calls_python = self._memory.has_callables or any(subnet._source.calls_python for subnet in self._subnets)
        return Net(pointer, Source(remake, params, calls_python=calls_python), problems)

    def _describe(self, ctype: str, defaults: C, options: Mapping[str, object]) -> C:
        file, line, _ = caller()
        spec = self._memory.fill(self._memory.new(f"{ctype} *", defaults), options)
        self._memory.fill(spec.origin, {"file": file, "line": line})
        return spec

    def _array(self, ctype: str, items: Sequence[Mapping[str, object]]) -> tuple[C, int]:
        return self._memory.new(f"{ctype}[]", [self._describe(ctype, None, item)[0] for item in items]), len(items)

    def _place(
        self,
        id: str,
        chars: Mapping[str, Any] | None,
        history: Mapping[str, float] | None,
        subnet: Net | None,
        options: Mapping[str, object],
    ) -> C:
        spec = self._describe("gn_place_spec", lib.gn_place_defaults(self._memory.text(id)), options)
        self._set_chars(spec, chars or {}, history or {})
        self._set_subnet(spec, subnet)
        return spec

    def _add_source(
        self, id: str, host: str, chars: Mapping[str, Any], history: Mapping[str, float], options: Mapping[str, object]
    ) -> str:
        defaults = lib.gn_source_defaults(self._memory.text(id), self._memory.text(host))
        spec = self._describe("gn_source_spec", defaults, options)
        self._set_chars(spec, chars, history)
        self._parts.append((lib.gn_builder_add_source, spec))
        return id

    def _set_chars(self, spec: C, chars: Mapping[str, Any], history: Mapping[str, float]) -> None:
        if strays := history.keys() - chars.keys():
            raise ArgumentError(f"history: {strays.pop()!r} is not among the chars")
        items = [{"name": name, "history": history.get(name), **_initial(value)} for name, value in chars.items()]
        spec.chars, spec.char_count = self._array("gn_char_spec", items)

    def _set_subnet(self, spec: C, subnet: Net | None) -> None:
        if subnet is not None:
            self._subnets.append(subnet)
            spec.subnet.net = subnet._c


def _listed(places: str | Sequence[str]) -> list[str]:
    return [places] if isinstance(places, str) else list(places)


def _add_transition(place_ids: set[str], notation: Mapping[str, str], builder: C, given: C) -> None:
    """Text for a side is its one port if a place has just that id, which may hold spaces; otherwise it is a list."""
    memory, spec, written = SpecMemory(), ffi.new("gn_transition_spec *", given[0]), dict(notation)
    for side, count in ("from", "input_count"), ("to", "output_count"):
        if side in written and (written[side] in place_ids or spec.capacities):
            del written[side]
        elif side in written:
            setattr(spec, count, 0)
    call(lib.gn_builder_add_notation, builder, spec, memory.fill(memory.new("gn_notation *"), written))


def _initial(value: object) -> dict[str, object]:
    if isinstance(value, str):
        return {"type": "text", "text": value}
    if isinstance(value, Real) and not isinstance(value, bool):
        return {"type": "number", "number": value}
    return {"type": "record", "text": json.dumps(value, allow_nan=False, default=_from_numpy)}


def _from_numpy(value: object) -> object:
    if not isinstance(value, np.ndarray | np.generic):
        raise TypeError(f"an initial characteristic must be something that JSON can hold, not a {type(value).__name__}")
    return value.tolist()
