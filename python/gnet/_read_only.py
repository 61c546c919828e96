"""Copies of a run's data."""

from typing import Any, NoReturn


class ReadOnly(dict[str, Any]):
    """A change to a copy would seem to work and never reach the run, so it raises."""

    def _refuse(self, *_arguments: object, **_named: object) -> NoReturn:
        raise TypeError(
            "this is a read-only copy; set a characteristic with `token.x = ...` or `token['x'] = ...`, "
            "or take dict(...) of it to change your own"
        )

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[type, tuple[dict[str, Any]]]:
        return dict, (dict(self),)
