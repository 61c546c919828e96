"""The components that come with gnet, which a Builder or a model file can include."""

from __future__ import annotations

from functools import partial
from itertools import count, takewhile

from gnet._c import C, call, decode, lib
from gnet.errors import ArgumentError
from gnet.net import Net, Params, parse
from gnet.record import Record, described


class Component(Record):
    name: str
    description: str
    params: dict[str, str | float]
    xml: str


def _all() -> dict[str, C]:
    return {decode(found.name): found for found in takewhile(bool, map(lib.gn_component_at, count()))}


def components() -> dict[str, Component]:
    """What `gnrun components` lists, by name."""
    return {
        name: Component(described(partial(call, lib.gn_component_describe), found)) for name, found in _all().items()
    }


def component(name: str, params: Params | None = None) -> Net:
    """One of them as a net, with its parameters set."""
    known = _all()
    if (found := known.get(name.lower())) is None:
        raise ArgumentError(f"no component {name!r} comes with gnet; it has {', '.join(known)}")
    return parse(decode(found.xml), params, name=f"<component {name.lower()}>")
