"""The code blocks of the manual. The words after a block's language say what its test does:

    skip          nothing, since the block installs or takes long
    file=NAME     saves it under that name, for the blocks that follow
    into=NAME     adds it to that model
    edit=NAME     puts each of its lines in place of the one with the same id in that model
    of=COMMAND    finds its lines in that command's output
    status=N      expects that exit status
    varies        ignores the figures in its output, and the order of the lines

In quoted output, a line of three dots stands for any lines.
"""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OPTIONS = {"skip", "file", "into", "edit", "of", "status", "varies"}


@dataclass
class Block:
    page: Path
    line: int
    language: str
    options: dict[str, str]
    text: str


def read_blocks(page: Path) -> list[Block]:
    """Those that are not to be skipped."""
    text = page.read_text(encoding="utf-8")
    blocks = []
    for fence in re.finditer(r"^ *```(\w*)([^\n]*)\n(.*?)^ *```$", text, re.MULTILINE | re.DOTALL):
        line = text.count("\n", 0, fence.start()) + 1
        options = dict(word.partition("=")[::2] for word in shlex.split(fence[2]))
        assert options.keys() <= OPTIONS, f"{page}:{line}: unknown option"
        if "skip" not in options:
            blocks.append(Block(page, line, fence[1], options, fence[3]))
    return blocks


def mpi_settings() -> dict[str, str]:
    return dict(re.findall(r"^(\w+)=(.*)$", (ROOT / "tests/mpi.env").read_text(), re.MULTILINE))
