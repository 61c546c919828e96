#!/usr/bin/env python3
"""Time gnrun and its peers on the same work, and print a Markdown table.

Example: bench/run.py --gnrun build/bin/gnrun --cimba PATH 'queue*' ring
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from fnmatch import fnmatch
from pathlib import Path

import table
from groups import load_groups
from measure import Bench, BenchError, Group, Workload


def parse_arguments(groups: list[Group]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("select", nargs="*", metavar="WORKLOAD", help="a name, a pattern or a group (default: all)")
    parser.add_argument("--list", action="store_true", help="describe the workloads instead of running them")
    parser.add_argument("--gnrun", type=Path, default=Path(__file__).resolve().parents[1] / "build/bin/gnrun")
    parser.add_argument("--runs", type=int, default=5, help="take medians of this many runs (default: 5)")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the generated inputs in this folder")
    parser.add_argument("--update", type=Path, metavar="PAGE", help="replace the rows that a Markdown page has")
    peers = parser.add_argument_group("peers", "An absent one's recorded speed is scaled to this machine.")
    for group in groups:
        for name, description in group.peers.items():
            peers.add_argument(f"--{name}", dest=name, type=Path, metavar="PATH", help=description)
    args = parser.parse_args()
    if args.runs < 1:
        parser.error("--runs must be at least 1")
    return args


def select(groups: list[Group], patterns: list[str]) -> list[Workload]:
    chosen: dict[str, Workload] = {}
    for pattern in patterns or ["*"]:
        matches = {
            workload.name: workload
            for group in groups
            for workload in group.workloads
            if pattern == group.name or fnmatch(workload.name, pattern)
        }
        if not matches:
            raise BenchError(f"no workload matches '{pattern}'; --list shows them")
        chosen |= matches
    return list(chosen.values())


def main() -> int:
    """The status is 1 if a workload could not be run. A missed target only shows in the table."""
    groups = load_groups()
    args = parse_arguments(groups)
    workloads = select(groups, args.select)
    if args.list:
        for workload in workloads:
            print(f"{workload.name:20} {workload.description}")
        return 0

    peers = {name: path for group in groups for name in group.peers if (path := getattr(args, name))}
    failures = 0
    with tempfile.TemporaryDirectory(prefix="gnet-bench-") as scratch:
        bench = Bench(args.gnrun, peers, args.keep or Path(scratch), args.runs)
        print(table.HEADER, flush=True)
        for workload in workloads:
            try:
                lines = [table.line(workload.name, row) for row in workload.run(bench)]
                print(*lines, sep="\n", flush=True)
                if args.update:
                    table.update(args.update, lines)
            except BenchError as error:
                print(f"{workload.name}: {error}", file=sys.stderr)
                failures += 1
        print(table.footer(bench))
    return 1 if failures else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BenchError as failure:
        sys.exit(f"run.py: {failure}")
