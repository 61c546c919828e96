"""The results as Markdown. A ratio above 1 is always in gnet's favour."""

from __future__ import annotations

import platform
import re
from pathlib import Path

from measure import YARDSTICK_SECONDS, Bench, Row

HEADER = "| Workload | gnet | Peak MiB | Against | Its figure | Ratio | Target |\n|---|--:|--:|---|--:|--:|---|"


def number(value: float) -> str:
    return f"{float(f'{value:.3g}'):,.10g}"


def figure(value: float, unit: str) -> str:
    return f"{number(value / 1e6)} million {unit}" if value >= 1e6 else f"{number(value)} {unit}"


def line(name: str, row: Row) -> str:
    comparison = [""] * 4
    if (other := row.baseline) is not None:
        ratio = row.value / other.value if row.unit.endswith("/s") else other.value / row.value
        verdict = "" if other.target is None else f"{other.target:g}x: {'met' if ratio >= other.target else 'MISSED'}"
        comparison = [other.name, figure(other.value, row.unit), f"{number(ratio)}x", verdict]
    return f"| {' | '.join([name, figure(row.value, row.unit), f'{row.peak_mib:.0f}', *comparison])} |"


def update(page: Path, lines: list[str]) -> None:
    """Replaces those rows that the page has, which show no target. A row is known by its workload, unit and peer."""

    def identity(row: str) -> list[str]:
        name, own, _, against, *_ = [*row.split("|")[1:], "", "", "", ""]
        return [name.strip(), re.sub(r"^ *[\d.,]+( million)?", "", own).strip(), against.strip()]

    rows = page.read_text(encoding="utf-8").split("\n")
    for new in lines:
        rows = [new.rsplit("|", 2)[0] + "|" if identity(row) == identity(new) else row for row in rows]
    page.write_text("\n".join(rows), encoding="utf-8")


def footer(bench: Bench) -> str:
    text = f"\nUser CPU time and peak memory on {platform.machine()}; medians of {bench.runs}."
    if bench.yardstick_seconds is not None:
        text += (
            f" Scaled figures were recorded where bench/yardstick.c takes {YARDSTICK_SECONDS:.2f} s;"
            f" here it took {bench.yardstick_seconds:.2f} s."
        )
    return text
