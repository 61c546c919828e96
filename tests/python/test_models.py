"""Topologies and their building blocks, scaling, `par` statements and timed programs."""

from itertools import pairwise
from pathlib import Path

import gnet
import numpy as np
import pytest
from gnet import blocks, mpp, par, scaling, topology


def test_a_hypercube() -> None:
    cube = topology.Network("hypercube", 4)
    assert (cube.nodes, cube.edges, cube.degree, cube.diameter) == (16, 32, 4, 4)
    assert cube.bisection() == topology.Cut(8, "exact")
    assert sorted(cube.neighbours(5)) == [1, 4, 7, 13]
    assert len(cube.links()) == 32
    assert [(a ^ b).bit_count() for a, b in pairwise(cube.route(0, 11))] == [1] * cube.distance(0, 11) == [1] * 3
    assert topology.Network.fit("hypercube", 9) == cube
    assert "hypercube" in topology.kinds() and "hypercube 4" in cube.to_html()
    with pytest.raises(gnet.ArgumentError, match="0 to 15"):
        cube.route(0, 16)
    with pytest.raises(gnet.Error, match="hypercube"):
        topology.Network("hypercub", 4)


def test_scaling_has_the_papers_crossovers() -> None:
    cluster = scaling.Cluster(R=24, Vc=14, Vp=8)
    summary = cluster.summary()
    assert (round(summary.n_low, 2), round(summary.n_high, 2), summary.best_nodes) == (1.30, 22.48, 5)
    assert list(cluster.table([22, 23]).advantage > 1) == [True, False]
    assert 5 in cluster.table().n
    result = cluster.run([4, 1e6])
    assert result.rows[0].simulated.t_it == pytest.approx(cluster.table([4]).t_it[0], rel=1e-3)
    assert result.rows[1].simulated is None and "with overlap" in result.to_html()


def test_par_computes_the_serial_answer(examples: Path) -> None:
    program = par.load(examples / "par/invertible.par", {"N": 7})
    result = program.run(3)
    a = [10 * ((i - 2) % 7) for i in range(7)]
    assert (list(result.arrays["a"]), list(result.arrays["b"])) == (a, a[::-1])
    assert [statement.rule for statement in program.statements] == ["rewritten", "direct"]
    assert [list(program.dependences[column]) for column in ("from", "to", "kind")] == [["s1"], ["s2"], ["flow"]]
    assert len(result.messages) == result.message_count > 0
    assert "digraph" in program.to_dot() and result._repr_html_()


def test_building_blocks() -> None:
    mesh, line = topology.Network("mesh2d", "2x3"), topology.Network("linear_array", 4)
    assert blocks.run(mesh, "sort", [5, 3, 9, 1, 7, 2]).values == [1, 2, 3, 5, 7, 9]
    prefix = blocks.run(line, "prefix", "abcd", op="concat")
    assert prefix.values == ["a", "ab", "abc", "abcd"]
    assert prefix.algorithm in blocks.algorithms(line, "prefix")
    broadcast = blocks.run(line, "broadcast", [7], source=0)
    assert (broadcast.values, broadcast.steps) == ([7] * 4, line.diameter)
    assert blocks.run(line, "route", source=1).values == [None, 1, None, 1] and line.route(2) == [2, 1, 0]


def test_the_papers_timed_program(examples: Path) -> None:
    program = mpp.load(examples / "mpp/paper.mpp")
    result = program.run({"a": 7, "b": 12, "c": 1})
    assert (result.makespan, result.outputs) == (165, {"s": 89, "t": 4})
    assert [load.processor for load in result.processors] == [1, 2]
    assert len(result.message_table) == result.messages > 0
    assert result._repr_html_()
    assert mpp.parse(program.to_text()).inputs == program.inputs
    with pytest.raises(gnet.RunError):
        program.run({"a": 7, "b": 12, "c": 1}, {"latency": 500})


def test_a_synthesised_program_computes_its_task() -> None:
    task = """int main(void) {
        int x[4], sum = 0;
        for (int i = 0; i < 4; i++) scanf("%d", &x[i]);
        for (int i = 0; i < 4; i++) sum += x[i] * x[i];
        printf("%d\\n", sum);
    }"""
    program = mpp.synthesise(task, processors=2, machine={"lanes": 1})
    result = program.run({"x": np.arange(1, 5)})
    assert (result.printed, result.makespan) == ("30\n", program.figures.makespan)
    assert len(program.tables.bf) >= program.figures.operators
    with pytest.raises(gnet.LimitError):
        mpp.synthesise(task, deadline=2)
