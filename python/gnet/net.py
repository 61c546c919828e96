"""Nets: loading them, running them, drawing and saving them."""

from __future__ import annotations

import os
import pathlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import count, takewhile
from typing import TYPE_CHECKING, Literal, TypeAlias, TypedDict, overload

from gnet import parts
from gnet._c import C, Memory, Path, Setting, call, decode, encode, fetch, ffi, lib, own, reporting, take_text
from gnet._session import tracing_to
from gnet.errors import Error, LimitError, Problem
from gnet.result import Result
from gnet.simulation import RunOptions, Simulation

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from gnet.document import Document

Params: TypeAlias = Mapping[str, Setting]
Engine: TypeAlias = Literal["automatic", "subset", "quickjs"]

# Recording a run for its report costs time, so one that is short and repeatable is run again if it is displayed.
MOVES_WORTH_REPEATING = 1_000_000


@dataclass(frozen=True)
class Source:
    """What a net was made from. Through `make` it keeps the net's Python functions alive."""

    make: Callable[[Params], Net]
    params: Params
    xml: bytes = b""
    file: str | None = None
    calls_python: bool = False
    document: Document | None = None
    generated: bool = False


class DrawOptions(TypedDict, total=False):
    """As those of `gnrun draw`."""

    layout: Literal["auto", "own", "fresh"]
    tokens: bool
    capacities: bool
    definitions: bool
    fragment: bool
    dpi: float


def _draw_options(options: Mapping[str, object]) -> C:
    return Memory().fill(ffi.new("gn_draw_options *"), options)


class Net:
    """A net, from `load`, `parse` or a Builder. It never changes, and threads may share it."""

    def __init__(self, pointer: C, source: Source, problems: Sequence[Problem]) -> None:
        self._c = pointer
        self._source = source
        self.problems = problems

    @property
    def name(self) -> str:
        name = lib.gn_net_describe(self._c).name
        return decode(name) if name else ""

    @cached_property
    def places(self) -> parts.Parts[parts.Place]:
        """Their ids. `places["id"]` and `places.values()` give the places themselves."""
        return parts.places_of(self)

    @cached_property
    def transitions(self) -> parts.Parts[parts.Transition]:
        return parts.transitions_of(self)

    @cached_property
    def tokens(self) -> parts.Parts[parts.TokenSource]:
        """The initial tokens and the generators."""
        return parts.tokens_of(self)

    @cached_property
    def arcs(self) -> list[parts.Arc]:
        """The cells of all index matrices, apart from those that are left to a default of false."""
        return [arc for transition in self.transitions.values() for arc in transition.arcs]

    @cached_property
    def functions(self) -> list[parts.Function]:
        """Those of the net itself, and of all its parts."""
        return parts.functions_of(self)

    @cached_property
    def predicates(self) -> dict[str, parts.Function]:
        """The named predicates, such as W52, by their ids."""
        return parts.predicates_of(self)

    @cached_property
    def code(self) -> list[parts.Code]:
        """What <functions> and the imported files hold."""
        return parts.code_of(self)

    @cached_property
    def document(self) -> Document | None:
        """The XML that the net was made from. Editing it does not change this net: build another."""
        from gnet.document import Document  # Not at the top, since that module imports this one.

        spec = lib.gn_net_describe(self._c)
        if self._source.document is not None or not spec.element:
            return self._source.document
        return Document.parse(self._source.xml, name=self._source.file or decode(spec.origin.file))

    @cached_property
    def params(self) -> dict[str, str | float]:
        params = takewhile(bool, (lib.gn_net_param(self._c, i) for i in count()))
        return {decode(param.name): decode(param.text) if param.text else param.number for param in params}

    def with_params(self, params: Params | None) -> Net:
        """The same model with other values for some parameters, which may also change its shape."""
        return self._source.make({**self._source.params, **params}) if params else self

    def start(self, *, params: Params | None = None, **options: Unpack[RunOptions]) -> Simulation:
        """A run that has not taken its first step."""
        return Simulation(self.with_params(params), **options)

    def run(
        self, *, params: Params | None = None, trace_file: Path | None = None, **options: Unpack[RunOptions]
    ) -> Result:
        """Runs the net until it stops.

        seed: equal seeds give equal runs.
        until: replaces the net's horizon.
        trace: True keeps every event in `Result.trace`; a list of characteristics adds a column for each.
        trace_file: writes the events to a .csv, .jsonl or Perfetto .json file.
        report: records the run for its report, which otherwise replays only short runs without Python functions.
        inputs: answers to the prompts of scripts, by name.
        quiet: drops what scripts print.
        limits: on tokens, script_memory, script_steps and instant_events.
        """
        net = self.with_params(params)
        return net._finish(net.start(**options), options, trace_file)

    def to_xml(self) -> str:
        """The net as a model file has it. One with Python functions is refused."""
        if not self._source.generated:
            return take_text(fetch(lib.gn_net_xml, self._c))
        from gnet.document import Document

        document = Document.parse(self._source.xml)  # Which keeps the comments.
        for name, value in self._source.params.items():
            document.set_param(name, value)
        return document.to_bytes().decode()

    def save(self, path: Path, *, plain: bool = False) -> None:
        """Writes the XGN that GN IDE reads if `plain`, else OnlineGN's JSON if the name ends in .json, else XGN."""
        if plain:
            call(lib.gn_net_save_plain, self._c, encode(path))
        elif pathlib.Path(path).suffix.lower() == ".json":
            memory, reporter = Memory(), ffi.new("gn_reporter *")
            with reporting(memory, reporter):
                call(lib.gn_net_save_onlinegn, self._c, encode(path), reporter)
        elif self._source.generated:
            call(lib.gn_generated_save, encode(self.to_xml()), encode(path))
        else:
            call(lib.gn_net_save, self._c, encode(path))

    @overload
    def draw(self, format: Literal["svg", "tikz", "dot"] = "svg", **options: Unpack[DrawOptions]) -> str: ...

    @overload
    def draw(self, format: Literal["png", "pdf"], **options: Unpack[DrawOptions]) -> bytes: ...

    def draw(self, format: str = "svg", **options: Unpack[DrawOptions]) -> str | bytes:
        """The net in GN notation: as text, or for PNG and PDF as bytes."""
        out, size = ffi.new("char **"), ffi.new("size_t *")
        call(lib.gn_draw_bytes, self._c, _draw_options({**options, "format": format}), out, size)
        data = bytes(ffi.unpack(own(out[0], lib.free), size[0]))
        return data if data.startswith((b"\x89PNG", b"%PDF")) else data.decode(errors="replace")

    def save_drawing(self, path: Path, **options: Unpack[DrawOptions]) -> None:
        """Draws it in the format that the file's name asks for. It replaces no file but a drawing."""
        call(lib.gn_draw_save, self._c, _draw_options(options), encode(path))

    def _finish(self, sim: Simulation, options: RunOptions, trace_file: Path | None = None) -> Result:
        try:
            with tracing_to(trace_file, sim._c, self._source.file):
                sim._proceed()
        finally:
            sim._close()  # A function may have kept it.
        result = sim.result()
        sim._recorder = None  # The result has its own copy.
        if not (options.get("report") or self._source.calls_python or result.moves > MOVES_WORTH_REPEATING):
            again: RunOptions = {**deepcopy(options), "report": True, "quiet": True, "trace": False}
            result._page = lambda: self.run(**again).to_html()
        return result

    def _as_file(self, folder: str) -> str:
        """A file that holds this model: its own, unless that has changed, since imports are sought beside it."""
        source = self._source
        with suppress(OSError):
            if source.file and pathlib.Path(source.file).read_bytes() == source.xml:
                return source.file
        copy = pathlib.Path(folder, os.path.basename(source.file or "model.xml"))
        copy.write_bytes(source.xml or self.to_xml().encode())
        return str(copy)

    def _repr_svg_(self) -> str | None:
        try:
            return self.draw()
        except LimitError:
            return None

    def __reduce__(self) -> tuple[Callable[..., Net], tuple[object]]:
        return (self._source.make, (self._source.params,)) if self._source.xml else (parse, (self.to_xml(),))

    def __repr__(self) -> str:
        places, transitions = lib.gn_net_place_count(self._c), lib.gn_net_transition_count(self._c)
        return f"<Net {self.name!r}: {places} places, {transitions} transitions>"


def load(path: Path, params: Params | None = None, *, engine: Engine = "automatic") -> Net:
    """Reads a model file. Its warnings are issued as ModelWarning."""
    pointer, problems = _read(lib.gn_net_load, [encode(path)], params or {}, engine)
    # Other parameters must apply to this very model, even if the file changes or the process leaves its folder.
    file = os.path.abspath(path)
    xml = pathlib.Path(file).read_bytes()
    return Net(pointer, Source(partial(_parse, xml, file, engine, file), dict(params or {}), xml, file), problems)


def parse(xml: str | bytes, params: Params | None = None, *, name: str = "model", engine: Engine = "automatic") -> Net:
    """Reads a model from its text. `name` stands for the file in messages, and imports are sought beside it."""
    return _parse(xml.encode() if isinstance(xml, str) else xml, name, engine, None, dict(params or {}))


def check(path: Path, params: Params | None = None) -> list[Problem]:
    """All that is wrong or doubtful in a model file, as `gnrun check` lists it: errors first, and then by line."""
    return _problems(lib.gn_net_load, [encode(path)], params or {})


def _problems(function: C, arguments: list[C], params: Params) -> list[Problem]:
    problems: Sequence[Problem]
    try:
        _, problems = _read(function, arguments, params, "automatic", warn=False)
    except Error as error:
        if not (problems := error.problems):
            raise
    return sorted(problems, key=lambda problem: (problem.severity != "error", problem.file or "", problem.line))


def _parse(xml: bytes, name: str, engine: Engine, file: str | None, params: Params) -> Net:
    pointer, problems = _read(lib.gn_net_parse, [xml, len(xml), encode(name)], params, engine)
    return Net(pointer, Source(partial(_parse, xml, name, engine, file), params, xml, file), problems)


def _generated(xml: str, name: str, params: Params | None = None) -> Net:
    """The net of a text that a library wrote. It is saved as that text."""
    text, params = xml.encode(), dict(params or {})
    pointer, problems = _read(lib.gn_net_parse, [text, len(text), encode(name)], params, "automatic", warn=False)
    return Net(pointer, Source(partial(_generated, xml, name), params, text, generated=True), problems)


def _read(
    function: C, arguments: list[C], params: Params, engine: Engine, *, warn: bool = True
) -> tuple[C, list[Problem]]:
    memory = Memory()
    options = memory.fill(ffi.new("gn_load_options *"), {"engine": engine})
    options.params, options.param_count = memory.settings(list(params.items()))
    with reporting(memory, options.reporter, warn=warn) as problems:
        return own(fetch(function, *arguments, options), lib.gn_net_destroy), problems
