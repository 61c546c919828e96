"""The machine on which a schedule runs."""

from __future__ import annotations

import json
from collections.abc import Mapping
from itertools import count, takewhile
from typing import Any, TypeAlias

from gnet._c import C, Path, Setting, call, decode, encode, ffi, lib, spell
from gnet.record import described


class Machine:
    """A preset's name, a JSON file, or the contents of one; then keys to change, as `gnrun mpi --set` takes them.

    Machine("infiniband", L=900, progress="in-call", **{"node.G": 0.05})
    """

    _c: C
    _changed_keys: tuple[str, ...]

    def __init__(self, base: MachineLike = None, /, **keys: Setting) -> None:
        self._c = ffi.new("gnmpi_machine *", base._c[0] if isinstance(base, Machine) else lib.gnmpi_machine_defaults())
        if isinstance(base, Mapping):
            call(lib.gnmpi_machine_parse, self._c, encode(json.dumps(dict(base))), b"machine")
        elif base is not None and not isinstance(base, Machine):
            call(lib.gnmpi_machine_load, self._c, encode(base))
        self._changed_keys = (*(base._changed_keys if isinstance(base, Machine) else ()), *keys)
        for key, value in keys.items():
            call(lib.gnmpi_machine_set, self._c, encode(key), encode(spell(value)))

    @classmethod
    def _of(cls, struct: C) -> Machine:
        machine = cls()
        machine._c[0] = struct
        return machine

    def to_dict(self) -> dict[str, Any]:
        """As a machine file has it."""
        return described(lib.gnmpi_machine_describe, self._c)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Machine) and self.to_dict() == other.to_dict()

    def __reduce__(self) -> tuple[type[Machine], tuple[dict[str, Any]]]:
        return Machine, (self.to_dict(),)

    def __repr__(self) -> str:
        return f"Machine({self.to_dict()})"


MachineLike: TypeAlias = Machine | Path | Mapping[str, Any] | None


def machines() -> dict[str, str]:
    """The presets, and what each stands for. The first is the default."""
    presets = takewhile(bool, map(lib.gnmpi_machine_preset, count()))
    return {decode(preset.name): decode(preset.description) for preset in presets}
