"""The components that come with gnet, which a Builder or a model file can include."""

from __future__ import annotations

from functools import partial
from itertools import count, takewhile

from gnet._c import call, decode, encode, ffi, lib
from gnet.net import Net, Params, Source, _read
from gnet.record import Record, described


class Component(Record):
    name: str
    description: str
    params: dict[str, str | float]
    xml: str


def components() -> dict[str, Component]:
    """What `gnrun components` lists, by name."""
    describe = partial(call, lib.gn_component_describe)
    listed = takewhile(bool, map(lib.gn_component_at, count()))
    return {decode(found.name): Component(described(describe, found)) for found in listed}


def component(name: str, params: Params | None = None) -> Net:
    """One of them as a net, with its parameters set. Any warning is left to the net that includes it."""
    pointer, problems = _read(lib.gn_component_load, [encode(name)], params or {}, "automatic", warn=False)
    xml = ffi.string(lib.gn_component_find(encode(name), ffi.NULL).xml)
    return Net(pointer, Source(partial(component, name), dict(params or {}), xml), problems)
