"""Fails if a folder includes a header from a layer above it: layers.py [ROOT]"""

import re
import sys
from pathlib import Path

# From the bottom up. Each layer is its folders and its public headers; the longest match decides.
LAYERS = [
    ["base", "gnet/gn/error.h", "gnet/gn/result.h", "gnet/gn/setting.h"],
    ["ifs", "gnet/ifs"],
    # The types that scripts share with the engine are public, and are the whole of their way into a run.
    ["gn/value", "gnet/gn/value.h", "gnet/gn/net.h", "gnet/gn/sim.h", "gnet/gn/token.h", "gnet/gn/expert.h"],
    ["gn/script"],
    ["gn/net", "gnet/gn/component.h"],
    ["gn/sim"],
    ["gn/io", "gnet/gn/io.h", "gnet/gn/output.h", "gnet/gn/document.h", "gnet/gn/shipped.h", "gnet/gn/generated.h"],
    ["gn/experiment", "gnet/gn"],
    ["mpi_patterns", "gnet/mpi", "gnet/topology.h"],
    ["models", "gnet/blocks.h", "gnet/mpp", "gnet/par.h", "gnet/scaling.h"],
    ["report", "gnet/report"],
    ["cli/support"],
    ["cli/commands"],
    ["cli", "python"],
]
# The clients reach the engine only through its public headers.
ENGINE = ("gn/value/", "gn/script/", "gn/net/", "gn/sim/")
CLIENTS = ("mpi_patterns/", "models/", "report/", "cli/", "python/")


def layer_of(path: str) -> int | None:
    path = path.removeprefix("include/")
    matches = [(len(start), layer) for layer, starts in enumerate(LAYERS) for start in starts if path.startswith(start)]
    return max(matches)[1] if matches else None


def faults(root: Path) -> list[str]:
    found = []
    for folder in sorted({start.split("/")[0] for starts in LAYERS for start in starts} | {"include"}):
        for source in sorted((root / folder).rglob("*.[ch]")):
            name, text = source.relative_to(root).as_posix(), source.read_text(encoding="utf-8")
            own = layer_of(name)
            if own is None:
                found.append(f"{name}: is in no layer")
                continue
            for include in re.finditer(r'^ *# *include *[<"](.*?)[>"]', text, re.MULTILINE):
                header, line = include[1], text.count("\n", 0, include.start()) + 1
                if ".." in header or (layer_of(header) or 0) > own:
                    found.append(f"{name}:{line}: {header} is in a layer above")
                elif name.startswith(CLIENTS) and header.startswith(ENGINE):
                    found.append(f"{name}:{line}: {header} is private to the engine")
    return found


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1])) or 0)
