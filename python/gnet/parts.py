"""The parts of a net, as objects. Their fields are named as the Builder's options are."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, Generic, SupportsIndex, TypeVar, overload

from gnet._c import C, decode, ffi, field_types, lib, unpack

if TYPE_CHECKING:
    from gnet.document import Element
    from gnet.net import Net

P = TypeVar("P", bound="Part")


@dataclass(frozen=True)
class Function:
    """A function in its `role`, such as "delay", in the part whose id is `owner`. A callable has no `script`, nor
    has a function that is only in words.
    """

    owner: str
    role: str
    script: str | None
    file: str | None
    line: int
    description: str | None = None


@dataclass(frozen=True)
class Code:
    text: str
    file: str | None
    line: int


@dataclass(frozen=True)
class Part:
    file: str | None = field(repr=False)
    line: int = field(repr=False)
    _net: Net = field(repr=False, compare=False)
    _element: int = field(repr=False, compare=False)

    @property
    def element(self) -> Element | None:
        """The element of the net's document that made it, which for a repeated part is the template."""
        document = self._net.document
        return document._element(self._element) if document is not None else None


@dataclass(frozen=True)
class Char(Part):
    """An initial characteristic: a number, or else the text that gives its value."""

    name: str
    value: float | str
    history: float
    description: str | None


@dataclass(frozen=True)
class Place(Part):
    """`feeder` and `taker` are the ids of the transitions that put tokens into it and take them out."""

    id: str
    name: str | None
    description: str | None
    priority: float
    capacity: float
    keep: bool
    merge: bool
    activity: str
    characteristic: Function | None
    delay: Function | None
    merge_key: Function | None
    merge_rule: Function | None
    rank: Function | None
    estimate: Function | None
    chars: tuple[Char, ...]
    subnet: str | None
    position: tuple[float, float] | None
    feeder: str | None
    taker: str | None


@dataclass(frozen=True)
class Arc(Part):
    """A cell of an index matrix."""

    transition: str
    input: str
    output: str
    predicate: Function
    capacity: float


@dataclass(frozen=True)
class Transition(Part):
    id: str
    name: str | None
    description: str | None
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    arcs: tuple[Arc, ...]
    priority: float
    start_time: float
    life_time: float
    type: str | None
    moves_all: bool
    capacities_per_period: bool
    passage: str | None
    degrees: str | None
    condition: Function | None
    split: Function | None
    theta1: Function | None
    theta2: Function | None
    subnet: str | None
    position: tuple[float, float] | None


@dataclass(frozen=True)
class TokenSource(Part):
    """A token if its `kind` is "token", and otherwise a generator."""

    id: str
    name: str | None
    description: str | None
    host: str
    kind: str
    priority: float
    entering: float
    leaving: float
    period: float
    count: float
    predicate: Function | None
    interval: Function | None
    chars: tuple[Char, ...]


class Parts(list[str], Generic[P]):
    """A list of ids, which also gives a part by its id, as a dict would."""

    def __init__(self, ids: list[str], make: Callable[[int], P]) -> None:
        super().__init__(ids)
        self._indexes = {id: index for index, id in enumerate(ids)}
        self._make = make

    @overload
    def __getitem__(self, key: str) -> P: ...
    @overload
    def __getitem__(self, key: SupportsIndex) -> str: ...
    @overload
    def __getitem__(self, key: slice) -> list[str]: ...
    def __getitem__(self, key: str | SupportsIndex | slice) -> P | str | list[str]:
        return self._make(self._indexes[key]) if isinstance(key, str) else super().__getitem__(key)

    def values(self) -> list[P]:
        return [self._make(index) for index in self._indexes.values()]

    def items(self) -> list[tuple[str, P]]:
        return list(zip(self._indexes, self.values(), strict=True))

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def _text(text: C) -> str | None:
    return decode(text) if text else None


def _function(owner: str, role: str, spec: C) -> Function | None:
    if not spec.script and not spec.description and not lib.gn_function_is_callback(ffi.addressof(spec)):
        return None
    return Function(owner, role, _text(spec.script), _text(spec.origin.file), spec.origin.line, _text(spec.description))


def _functions(owner: str, spec: C) -> dict[str, Function | None]:
    roles = (name for name, ctype in field_types(ffi.typeof(spec)).items() if ctype is ffi.typeof("gn_function"))
    return {role: _function(owner, role, getattr(spec, role)) for role in roles if role != "default_predicate"}


def _origin(net: Net, spec: C) -> dict[str, Any]:
    return {"file": _text(spec.origin.file), "line": spec.origin.line, "_net": net, "_element": spec.element}


def _part(kind: type[P], net: Net, spec: C, **given: object) -> P:
    return unpack(kind, spec, **_origin(net, spec), **_functions(decode(spec.id), spec), **given)


def _drawn(spec: C) -> dict[str, object]:
    position = spec.position.x, spec.position.y
    return {"subnet": _text(spec.subnet.file), "position": None if all(map(math.isnan, position)) else position}


def _chars(net: Net, spec: C) -> tuple[Char, ...]:
    chars = (spec.chars[i] for i in range(spec.char_count))
    return tuple(unpack(Char, c, **_origin(net, c), value=decode(c.text) if c.text else c.number) for c in chars)


def _arcs(net: Net, spec: C, inputs: tuple[str, ...], outputs: tuple[str, ...]) -> Iterator[Arc]:
    id = decode(spec.id)
    listed = {(decode(arc.input), decode(arc.output)): arc for arc in (spec.arcs[i] for i in range(spec.arc_count))}
    default = _function(id, "predicate", spec.default_predicate)
    rows, columns = ({place: i for i, place in enumerate(places)} for places in (inputs, outputs))
    only_listed = default is None or default.script == "false"
    cells = listed if only_listed else [(input, output) for input in inputs for output in outputs]
    for input, output in sorted(cells, key=lambda cell: (rows[cell[0]], columns[cell[1]])):
        cell = listed.get((input, output))
        origin = _origin(net, spec if cell is None else cell)
        predicate = default if cell is None else _function(id, "predicate", cell.predicate)
        yield Arc(
            **origin,
            transition=id,
            input=input,
            output=output,
            predicate=predicate or Function(id, "predicate", "true", origin["file"], origin["line"]),
            capacity=spec.capacities[rows[input] * len(outputs) + columns[output]] if spec.capacities else math.inf,
        )


def _ids(net: Net, count: C, spec_at: C) -> list[str]:
    return [decode(spec_at(net._c, i).id) for i in range(count(net._c))]


def places_of(net: Net) -> Parts[Place]:
    def transition_id(index: int) -> str | None:
        return None if index == lib.GN_NO_INDEX else decode(lib.gn_net_transition(net._c, index).id)

    def place(index: int) -> Place:
        spec = lib.gn_net_place(net._c, index)
        feeder, taker = (transition_id(find(net._c, index)) for find in (lib.gn_net_feeder, lib.gn_net_taker))
        return _part(Place, net, spec, **_drawn(spec), chars=_chars(net, spec), feeder=feeder, taker=taker)

    return Parts(_ids(net, lib.gn_net_place_count, lib.gn_net_place), place)


def transitions_of(net: Net) -> Parts[Transition]:
    def transition(index: int) -> Transition:
        spec = lib.gn_net_transition(net._c, index)
        inputs = tuple(decode(spec.inputs[i].place) for i in range(spec.input_count))
        outputs = tuple(decode(spec.outputs[i].place) for i in range(spec.output_count))
        arcs = tuple(_arcs(net, spec, inputs, outputs))
        return _part(Transition, net, spec, **_drawn(spec), inputs=inputs, outputs=outputs, arcs=arcs)

    return Parts(_ids(net, lib.gn_net_transition_count, lib.gn_net_transition), transition)


def tokens_of(net: Net) -> Parts[TokenSource]:
    def source(index: int) -> TokenSource:
        spec = lib.gn_net_source(net._c, index)
        return _part(TokenSource, net, spec, chars=_chars(net, spec))

    return Parts(_ids(net, lib.gn_net_source_count, lib.gn_net_source), source)


def functions_of(net: Net) -> list[Function]:
    every: list[Part] = [*net.places.values(), *net.transitions.values(), *net.arcs, *net.tokens.values()]
    values = [getattr(part, member.name) for part in every for member in fields(part)]
    own = _functions(net.name, lib.gn_net_describe(net._c)).values()
    return [value for value in (*own, *values) if isinstance(value, Function)]


def predicates_of(net: Net) -> dict[str, Function]:
    specs = (lib.gn_net_predicate(net._c, i) for i in range(lib.gn_net_predicate_count(net._c)))
    tests = (_function(decode(spec.id), "predicate", spec.test) for spec in specs)
    return {test.owner: test for test in tests if test is not None}


def code_of(net: Net) -> list[Code]:
    pieces = (lib.gn_net_code(net._c, i) for i in range(lib.gn_net_code_count(net._c)))
    return [Code(decode(code.text), _text(code.origin.file), code.origin.line) for code in pieces]
