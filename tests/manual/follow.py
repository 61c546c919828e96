"""Follows a page of the manual in a scratch folder, and checks its links: follow.py BUILD_FOLDER C_COMPILER PAGE

Its Python blocks are left to tests/python/test_manual.py.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from blocks import ROOT, Block, mpi_settings, read_blocks

# By command, as tests/outside names them.
OUTSIDE = {"mpicc": "mpi", "mpirun": "mpi", "gnrun-mpi": "mpi", "jq": "jq", "dot": "dot", "pdflatex": "latex"}
FIGURE = re.compile(r"(?<![\w:.])\d[\d.]*(e[-+]\d+)?")


class Mismatch(Exception):
    pass


def run(command: str, status: int = 0) -> str:
    shell = ["bash", "-e", "-o", "pipefail", "-c", command]
    pipe, both = subprocess.PIPE, subprocess.STDOUT
    done = subprocess.run(shell, stdin=subprocess.DEVNULL, stdout=pipe, stderr=both, encoding="utf-8", check=False)
    if done.returncode != status:
        raise Mismatch(f"{command}\nended with status {done.returncode}, not {status}:\n{done.stdout}")
    return done.stdout


def shows(output: str, quoted: str, *, whole: bool, varies: bool) -> bool:
    if varies:
        quoted, output = FIGURE.sub("0", quoted), FIGURE.sub("0", output)
        real = [line.split() for line in output.splitlines()]
        return all(line.split() in real for line in quoted.splitlines() if line != "...")
    any_lines, indent = r"(?:.*\n)*?", "" if whole else " *"
    pattern = "".join(any_lines if line == "..." else f"{indent}{re.escape(line)}\n" for line in quoted.splitlines())
    return re.fullmatch(pattern if whole else any_lines + pattern + any_lines, output) is not None


def compare(block: Block, command: str, quoted: str, status: int = 0) -> None:
    output = run(command, status)
    if not shows(output, quoted, whole="of" not in block.options, varies="varies" in block.options):
        raise Mismatch(f"{command}\nshould show:\n{quoted}but shows:\n{output[:4000]}")


def follow_session(block: Block) -> None:
    """The status is that of the last command."""
    exchanges = re.split(r"^\$ ", block.text, flags=re.MULTILINE)[1:]
    for exchange in exchanges:
        command, _, quoted = exchange.partition("\n")
        compare(block, command, quoted, int(block.options.get("status", 0)) if exchange is exchanges[-1] else 0)


def check_model(block: Block) -> None:
    options = block.options
    model = Path(options.get("file") or options.get("into") or options.get("edit") or "example.xml")
    text = model.read_text() if options.keys() & {"into", "edit"} else block.text
    if "into" in options:
        text = text.replace("</gn>", block.text + "</gn>")
    if "edit" in options:
        for start, rest in re.findall(r'^(<\w+ id="\w+")(.*)', block.text, re.MULTILINE):
            text = re.sub(f"{start}.*", start + rest, text)
    model.write_text(text)
    run(f"gnrun {model} --until 100")


def run_c(block: Block, compile_command: str) -> None:
    """Statements without a function become the body of main. The program is left as ./example."""
    source = f'#line {block.line + 1} "{block.page}"\n{block.text}'
    if "int main(" not in source:
        headers = ["stdio.h", "math.h", *(f"gnet/{path.name}" for path in (ROOT / "include/gnet").glob("*.h"))]
        source = "".join(f"#include <{name}>\n" for name in headers) + f"int main(void) {{\n{source}}}\n"
    Path("example.c").write_text(source)
    run(f"{compile_command} && ./example")


def follow(block: Block, compile_command: str) -> None:
    if "of" in block.options:
        compare(block, block.options["of"], block.text)
    elif block.language == "xml":
        check_model(block)
    elif "file" in block.options:
        Path(block.options["file"]).write_text(block.text)
    elif block.language == "sh":
        run(block.text)
    elif block.language == "console":
        follow_session(block)
    elif block.language == "c":
        run_c(block, compile_command)
    elif block.language != "python":
        raise Mismatch("nothing checks this block; tests/manual/blocks.py lists the ways")


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> list[str]:
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    broken = []
    for name, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", prose):
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{page}: the link to {name}#{anchor} leads nowhere")
    return broken


@cache
def status_of(program: str) -> int:
    """0 if it works, or else what a test that needs it ends with."""
    return subprocess.run([ROOT / "tests/outside", program], check=False).returncode


def needs(block: Block) -> set[str]:
    words = block.text.split() if block.language in ("sh", "console") else []
    return {OUTSIDE[word] for word in words if word in OUTSIDE}


def main(build: str, compiler: str, page: Path) -> int:
    os.environ["PATH"] = f"{build}/bin:{os.environ['PATH']}"
    os.environ.update(mpi_settings())
    flags = ["-std=c11", "-Wall", "-Werror", f"-I{ROOT}/include", f"-L{build}/lib", f"-Wl,-rpath,{build}/lib"]
    compile_command = shlex.join([compiler, "example.c", *flags, "-lgnet", "-lm", "-o", "example"])
    failures, status = broken_links(page), 0
    with tempfile.TemporaryDirectory(prefix="gnet-test-") as scratch:
        os.chdir(scratch)
        shutil.copytree(ROOT / "examples", "examples")
        for block in read_blocks(page):
            if status := max(map(status_of, needs(block)), default=0):
                print(f"{page}:{block.line}: the rest is not followed")
                break
            try:
                follow(block, compile_command)
            except Mismatch as mismatch:
                failures.append(f"{page}:{block.line}: {mismatch}")
    for failure in failures:
        print(failure)
    return 1 if failures else status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2], Path(sys.argv[3]).resolve()))
