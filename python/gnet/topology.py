"""Interconnection networks. Links and routes are computed, never stored, so a network may have a billion nodes."""

from __future__ import annotations

from dataclasses import dataclass

from gnet import _report
from gnet._c import C, decode, encode, fetch, ffi, lib
from gnet.errors import ArgumentError
from gnet.record import Record, described


def kinds() -> dict[str, str]:
    """Each kind of network, and what its size counts."""
    return dict(described(lib.topo_kinds_describe)["networks"])


@dataclass(frozen=True)
class Cut:
    """The accuracy is "exact", "at most" or "at least"."""

    edges: int
    accuracy: str


class Figures(Record):
    """The fields of `gnrun topology --json`."""

    network: str
    directed: bool
    nodes: int
    edges: int
    degree: int
    diameter: int

    def bisection(self) -> Cut:
        """The fewest edges between two halves of the nodes."""
        return Cut(self._members["bisection"], self._members["bisection_is"])


class Network(Figures, _report.Reportable):
    """Network("hypercube", 4) or Network("torus2d", "4x8"). Nodes are numbered from 0."""

    def __init__(self, kind: str, size: int | str) -> None:
        self._adopt(fetch(lib.topo_parse, encode(kind), encode(str(size))))

    @classmethod
    def fit(cls, kind: str, ranks: int) -> Network:
        """The smallest network of a kind that has room for so many ranks."""
        network = cls.__new__(cls)
        network._adopt(fetch(lib.topo_fit, fetch(lib.topo_find_kind, encode(kind)), ranks))
        return network

    def _adopt(self, struct: C) -> None:
        self._c = ffi.new("topo_network *", struct)
        self._page = _report.page(decode(struct.label), lib.gn_report_add_topology, self._c)
        super().__init__(described(lib.topo_describe, self._c))
        self.kind = decode(lib.topo_kind_name(struct.kind))
        self.hosts: int = struct.hosts

    def host(self, rank: int) -> int:
        """The node of a rank."""
        if not 0 <= rank < self.hosts:
            raise ArgumentError(f"{self.network} has room for the ranks 0 to {self.hosts - 1}, not {rank}")
        return int(lib.topo_host(self._c, rank))

    def neighbours(self, node: int) -> list[int]:
        found = (lib.topo_neighbour(self._c, self._node(node), port) for port in range(self._c.ports))
        return [neighbour for neighbour in found if neighbour != lib.TOPO_NONE]

    def distance(self, source: int, target: int) -> int:
        return int(lib.topo_distance(self._c, self._node(source), self._node(target)))

    def route(self, source: int = 0, target: int | None = None) -> list[int]:
        """The nodes of the shortest route that messages take, with both ends. By default it is to the farthest."""
        route = [self._node(source)]
        target = lib.topo_farthest(self._c, source) if target is None else self._node(target)
        while route[-1] != target:
            route.append(lib.topo_next_hop(self._c, route[-1], target).node)
        return route

    def links(self) -> list[tuple[int, int]]:
        """Each pair of neighbours once, as NetworkX takes them; in a directed network, each arc."""
        return [(a, b) for a in range(self.nodes) for b in self.neighbours(a) if self.directed or a < b]

    def _node(self, node: int) -> int:
        if not 0 <= node < self.nodes:
            raise ArgumentError(f"{self.network} has the nodes 0 to {self.nodes - 1}, not {node}")
        return node

    def __repr__(self) -> str:
        return f"<Network {self.network}: {self.nodes} nodes>"
