"""What the tests of pictures share: running gnrun in a scratch folder."""

from __future__ import annotations

import os
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
HOSTILE = ROOT / "tests/report/hostile.xml"
_scratch = tempfile.TemporaryDirectory(prefix="gnet-test-")
SCRATCH = Path(_scratch.name)


def run(*command: str | Path) -> str:
    result = subprocess.run(command, cwd=SCRATCH, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    output = result.stdout.decode(errors="replace")
    assert result.returncode == 0, f"{command} failed:\n{output[-2000:]}{result.stderr.decode(errors='replace')}"
    return output


def gnrun(*arguments: str | Path) -> str:
    return run(os.environ.get("GNRUN", ROOT / "build/bin/gnrun"), *arguments)
