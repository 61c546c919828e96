"""Generalized Nets from Python.

>>> result = gnet.load("examples/queue.xml").run(seed=1, params={"servers": 2}, trace=True)
>>> result.places["line"].mean_stay, result.trace.to_pandas()
"""

from gnet import _c, blocks, functions, ifs, mpi, mpp, par, parts, scaling, topology
from gnet._native import State, Token
from gnet.builder import Builder
from gnet.document import Document, Element
from gnet.errors import (
    ArgumentError,
    DeadlockError,
    Error,
    FileError,
    LimitError,
    ModelError,
    ModelWarning,
    Problem,
    RunError,
    StaleTokenError,
)
from gnet.experiment import Sweep, Tally, sweep
from gnet.functions import pure, words
from gnet.net import Net, check, load, parse
from gnet.record import Record
from gnet.result import PlaceResult, Result, Stuck, TokenResult
from gnet.shipped import Component, component, components
from gnet.simulation import Simulation
from gnet.table import Table

__version__ = _c.decode(_c.lib.gn_version())

__all__ = [
    "ArgumentError",
    "Builder",
    "Component",
    "DeadlockError",
    "Document",
    "Element",
    "Error",
    "FileError",
    "LimitError",
    "ModelError",
    "ModelWarning",
    "Net",
    "PlaceResult",
    "Problem",
    "Record",
    "Result",
    "RunError",
    "Simulation",
    "StaleTokenError",
    "State",
    "Stuck",
    "Sweep",
    "Table",
    "Tally",
    "Token",
    "TokenResult",
    "blocks",
    "check",
    "component",
    "components",
    "functions",
    "ifs",
    "load",
    "mpi",
    "mpp",
    "par",
    "parse",
    "parts",
    "pure",
    "scaling",
    "sweep",
    "topology",
    "words",
]
