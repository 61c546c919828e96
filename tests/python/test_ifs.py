from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import gnet
import numpy as np
import pytest
from gnet import ifs
from gnet.ifs import Activity, Pair, Set

A, B = Pair(0.5, 0.25), Pair(0.25, 0.5)


def test_operations_on_pairs() -> None:
    assert (A.pi, A.score, A.accuracy, A.is_tautology) == (0.25, 0.25, 0.75, True)
    assert (~A, A | B, A & B, A @ B, A.implies(B)) == (B, A, B, (0.375, 0.375), B)
    assert (A + B, A * B) == ((0.625, 0.125), (0.125, 0.625))
    assert (np.float64(2) * A, A * 2, A**2) == (A + A, A + A, A * A)
    assert (A.necessity(), A.possibility(), A.d(1), A.f(0.5, 0)) == (
        (0.5, 0.5),
        (0.75, 0.25),
        (0.75, 0.25),
        (0.625, 0.25),
    )


def test_the_order_is_partial() -> None:
    vague = Pair(0.25, 0)
    assert B < A and A > B
    assert not (vague <= A or vague >= A)
    assert A.compare(vague) == 1


def test_sets() -> None:
    x, y = Set([A, B]), Set([(0, 1), (1, 0)])
    assert x | y == Set([A, (1, 0)])
    assert x & y <= x and not x <= y
    assert (x.closure(), x.interior(), x.mean([1, 0])) == (A, B, A)
    assert x.ifwa() == pytest.approx((1 - (0.5 * 0.75) ** 0.5, (0.25 * 0.5) ** 0.5))
    assert x.hamming(y, normalised=True) == (0.5 + 0.75 + 0.75 + 0.5) / 4


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: Pair(0.7, 0.7),
        lambda: A.d(2),
        lambda: Set([A]) | Set([A, B]),
        lambda: Set([A, B]).mean([1]),
        lambda: ifs.measure([Activity(0, "compute", 0, -1)]),
        lambda: ifs.measure([Activity(0, "compute", float("nan"), 1)]),
        lambda: ifs.measure([Activity(0, "compute", 1.7e18, 400), Activity(0, "communicate", 1.7e18 + 100, 600)]),
        lambda: ifs.measure([Activity(0, "communicate", 1700000000.123456789, 6e-7)]),
        lambda: ifs.measure([Activity(0, "communicate", np.float32(1e9), 600)]),
    ],
)
def test_mistakes(mistake: Callable[[], object]) -> None:
    with pytest.raises(gnet.ArgumentError):
        mistake()


def test_measuring_agrees_with_the_formulas() -> None:
    measured = ifs.measure([Activity(2, "compute", 2, 3), Activity(2, "communicate", 0, 10, estimate=9)])
    assert measured.ranks == {2: measured.overlap}
    assert (measured.overlap.hidden, measured.overlap.exposed, measured.overlap.uncertain) == (3, 6, 1)
    assert measured.overlap.mu == ifs.measured_degree(3, 10, ifs.overlapped_time(3, 2, 8))


def test_the_formulas_take_their_arguments_in_order() -> None:
    assert ifs.ideal_speedup(10, 5) == 1.5
    assert ifs.structural_degree(2, 6) == 0.75
    assert ifs.achieved_speedup(2, 8, 0.25) == 1.25
    assert ifs.predicted_saving(10, 8, 0.5) == 4
    assert ifs.run_time(10, 8, 4, 0.25) == 15
    assert ifs.delayed_time(8, 0.25) == 10


def test_a_table_gives_what_gnrun_does(examples: Path, gnrun: Callable[..., Any]) -> None:
    measured, expected = (
        ifs.measure_file(examples / "mpi/activities.csv"),
        gnrun("overlap", examples / "mpi/activities.csv"),
    )
    assert measured.to_dict() == expected
    assert vars(measured.overlap).items() <= expected.items()
    assert {name: rank.mu for name, rank in measured.ranks.items()} == {r["rank"]: r["mu"] for r in expected["ranks"]}


def test_a_table_has_a_report_while_its_file_is_the_same(tmp_path: Path) -> None:
    (path := tmp_path / "table.csv").write_text("rank,kind,start,estimated,actual\nalpha,communicate,0,2,2\n")
    measured = ifs.measure_file(path)
    assert '"names":["alpha"]' in measured.to_html()
    path.write_text(path.read_text().replace("2,2", "3,3"))
    assert measured._repr_html_() is None


@pytest.mark.parametrize(
    ("origin", "unit"),
    [
        (1_700_000_000_000_000_000, 1),
        (np.int64(1_700_000_000_000_000_001), np.int64(1)),
        (Decimal("1.7e18"), 1),
        (Decimal("1700000000.123456789"), Decimal("1e-9")),
        (Fraction(17 * 10**17 + 1, 8), Fraction(1, 8)),
        (1.7e15, 1.0),
        (np.float64(1.7e9), np.float64(0.125)),
    ],
)
def test_a_shift_changes_nothing(origin: Any, unit: Any) -> None:
    def measured(start: Any) -> ifs.Measurement:
        return ifs.measure(
            [Activity(0, "compute", start, 400 * unit), Activity(0, "communicate", start + 100 * unit, 600 * unit)]
        )

    assert measured(origin).mu == 0.5
    assert measured(origin) == measured(0)


def test_nothing_can_be_measured() -> None:
    assert ifs.measure([]).overlap.pair == (0, 1)
