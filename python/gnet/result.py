"""What a run of a net gives."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from gnet._report import Reportable
from gnet._session import recorded
from gnet.ifs import Overlap
from gnet.record import Fields, Record
from gnet.table import Table


@dataclass(frozen=True)
class PlaceResult:
    entered: int
    tokens: int
    mean_tokens: float
    mean_stay: float
    chars: dict[str, Any]
    subnet: dict[str, PlaceResult]


@dataclass(frozen=True)
class TokenResult:
    id: str
    place: str
    chars: dict[str, Any]


@dataclass(frozen=True)
class Stuck:
    id: str
    place: str
    obstacle: str
    reason: str


class Result(Record, Reportable):
    """The fields of `gnrun --json`, as attributes. A mean over nothing is NaN."""

    stop: str
    time: float
    moves: int
    tokens_entered: int
    tokens_left: int
    mean_time_in_net: float
    overlap: Overlap | None
    places: dict[str, PlaceResult]
    tokens: list[TokenResult]  # All that are still in the net.
    left: list[TokenResult]  # The last 100 to leave, oldest first.
    stuck: list[Stuck]

    def __init__(self, members: Fields, trace: Table | None) -> None:
        super().__init__(members)
        self._trace = trace

    @property
    def trace(self) -> Table:
        """A row for each event, if the run had `trace`."""
        return recorded(self._trace)

    def __repr__(self) -> str:
        return (
            f"<Result: {self.stop} at time {self.time:g}, {self.moves} moves, "
            f"{self.tokens_entered} tokens entered and {self.tokens_left} left>"
        )
