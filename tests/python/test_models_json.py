"""Python's results for the other models are the documents that `gnrun --json` prints."""

from pathlib import Path

import pytest
from gnet import blocks, mpp, par, scaling, topology


def flags(options):
    """Keyword arguments as options of the command."""
    for name, value in options.items():
        yield "--" + {"source": "from", "target": "to"}.get(name, name).replace("_", "-")
        if value is not True:
            yield ",".join(map(str, value)) if isinstance(value, list) else str(value)


def settings(keys):
    return [f"--set={name}={value}" for name, value in keys.items()]


@pytest.mark.parametrize("machine", [{}, {"lanes": 4}])
@pytest.mark.parametrize("options", [{}, {"rows": True}])
def test_mpp_run(gnrun, examples: Path, machine, options) -> None:
    path = examples / "mpp/paper.mpp"
    expected = gnrun("mpp", "run", path, "--input", "a=7,b=12,c=1", *settings(machine), *flags(options))
    assert mpp.load(path).run({"a": 7, "b": 12, "c": 1}, machine, **options).to_dict() == expected


def test_mpp_run_with_stdin(gnrun, examples: Path, tmp_path: Path) -> None:
    program = mpp.synthesise_file(examples / "mpp/task.c")
    program.save(saved := tmp_path / "task.mpp")
    (numbers := tmp_path / "numbers").write_text("7 12\n1\n")
    assert program.run(stdin=numbers).to_dict() == gnrun("mpp", "run", saved, "--stdin", numbers)


@pytest.mark.parametrize("machine", [{}, {"topology": "ring", "mul": 4}])
@pytest.mark.parametrize("options", [{}, {"processors": 3}, {"deadline": 400}])
def test_mpp_synth(gnrun, examples: Path, machine, options) -> None:
    path = examples / "mpp/polynomial.c"
    program = mpp.synthesise_file(path, machine=machine, **options)
    command = ["mpp", "synth", path, *settings(machine), *flags(options)]
    assert program.figures.to_dict() == gnrun(*command)
    whole = program.figures.to_dict() | program.tables.to_dict() | {"texts": program.texts}
    assert whole == gnrun(*command, "--tables", "--text")


@pytest.mark.parametrize("name", ["colliding", "invertible", "heat"])
@pytest.mark.parametrize(
    "options", [{}, {"inexact": True}, {"no_dummy": True}, {"summary": True, "compute": 50, "machine": "infiniband"}]
)
def test_par(gnrun, examples: Path, name, options) -> None:
    path = examples / f"par/{name}.par"
    expected = gnrun("par", path, "--processors", "3", "--set", "N=12", *flags(options))
    assert par.load(path, {"N": 12}).run(3, **options).to_dict() == expected


def test_par_with_jitter(gnrun, examples: Path) -> None:
    path = examples / "par/invertible.par"
    expected = gnrun("par", path, "--processors", "3", "--set", "jitter=0.5", "--seed", "7")
    assert par.load(path).run(3, {"jitter": 0.5}, seed=7).to_dict() == expected


def test_networks(gnrun) -> None:
    assert topology.kinds() == gnrun("topology")["networks"]
    for kind in topology.kinds():
        assert topology.Network(kind, 4).to_dict() == gnrun("topology", kind, "4")


@pytest.mark.parametrize(
    ("task", "options"),
    [
        ("route", {}),
        ("route", {"source": 4}),
        ("route", {"source": 4, "target": 3, "values": ["word"]}),
        ("broadcast", {"source": 2}),
        ("sort", {}),
        ("sort", {"seed": 5}),
        ("sort", {"values": [5, 3, 9, 1.5, 7, 2]}),
        ("semigroup", {"op": "max"}),
        ("semigroup", {"algorithm": "two-sweeps"}),
        ("prefix", {"op": "concat", "values": list("abcdef")}),
    ],
)
def test_building_blocks(gnrun, task, options) -> None:
    expected = gnrun("topology", "mesh2d", "2x3", "--run", task, *flags(options))
    assert blocks.run(topology.Network("mesh2d", "2x3"), task, **options).to_dict() == expected


def test_values_from_a_file(gnrun, tmp_path: Path) -> None:
    (path := tmp_path / "values").write_text("4; 1\r\n3; 2\r\n")
    expected = gnrun("topology", "ring", "4", "--run", "sort", "--values", f"@{path}")
    assert blocks.run(topology.Network("ring", 4), "sort", path).to_dict() == expected


@pytest.mark.parametrize("keys", [{}, {"Vp": 0.5}, {"k": 2, "topology": "ring", "jitter": 0.1}])
@pytest.mark.parametrize("options", [{}, {"nodes": [4, 1000000], "seed": 3}])
def test_scaling(gnrun, keys, options) -> None:
    assert scaling.Cluster(**keys).run(**options).to_dict() == gnrun("scaling", *settings(keys), *flags(options))
