"""Model files as they were written: query and edit them, and save them with all else untouched."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from functools import partial
from typing import TYPE_CHECKING, Any

from gnet._c import C, Path, Setting, call, decode, encode, fetch, ffi, lib, names, own, spell, take_text
from gnet.errors import ArgumentError, Problem
from gnet.net import DrawOptions, Engine, Net, Params, Source, _draw_options, _parse, _problems, _read

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _spell(value: Setting) -> str:
    return str(value).lower() if isinstance(value, bool) else spell(value)


class Document:
    """A model file in XGN. It must be well-formed XML, but need not be a correct model. Not for two threads at once."""

    def __init__(self, pointer: C) -> None:
        self._c = own(pointer, lib.gn_document_destroy)

    @classmethod
    def load(cls, path: Path) -> Document:
        return cls(fetch(lib.gn_document_load, encode(os.path.abspath(path))))

    @classmethod
    def parse(cls, xml: str | bytes, *, name: str = "model") -> Document:
        """`name` stands for the file in messages, and imports are sought beside it."""
        data = xml.encode() if isinstance(xml, str) else xml
        return cls(fetch(lib.gn_document_parse, data, len(data), encode(name)))

    @property
    def name(self) -> str:
        return os.fsdecode(ffi.string(lib.gn_document_name(self._c)))

    @property
    def root(self) -> Element:
        return Element(self, lib.gn_document_root(self._c))

    def find(self, tag: str | None = None, id: str | None = None) -> Element:
        """The first element with that tag, and that `id` or else that `name`. Raises KeyError if there is none."""
        return self._first(0, tag, id)

    def find_all(self, tag: str | None = None) -> list[Element]:
        return list(self._search(0, tag, None))

    def set_param(self, name: str, value: Setting) -> None:
        call(lib.gn_document_set_param, self._c, encode(name), encode(_spell(value)))

    def build(self, params: Params | None = None, *, engine: Engine = "automatic") -> Net:
        """The net that loading the saved file would give. Its parts know their elements here."""
        pointer, problems = _read(lib.gn_document_build, [self._c], params or {}, engine)
        xml, file = self.to_bytes(), self.name if os.path.isfile(self.name) else None
        remake = partial(_parse, xml, self.name, engine, file)
        return Net(pointer, Source(remake, dict(params or {}), xml, file, document=self), problems)

    def check(self, params: Params | None = None) -> list[Problem]:
        """As `gnet.check` would find them in the saved file."""
        return _problems(lib.gn_document_build, [self._c], params or {})

    def write_layout(self, params: Params | None = None, **options: Unpack[DrawOptions]) -> None:
        """Gives every part its position in the drawing. Those that have one keep it, unless the layout is "fresh"."""
        net = self.build(params)
        call(lib.gn_document_write_layout, self._c, net._c, _draw_options(options))

    def to_bytes(self) -> bytes:
        """The file's content, in its own encoding."""
        out, size = ffi.new("char **"), ffi.new("size_t *")
        call(lib.gn_document_bytes, self._c, out, size)
        return bytes(ffi.unpack(own(out[0], lib.free), size[0]))

    def save(self, path: Path | None = None, *, overwrite: bool = False) -> None:
        """Writes it whole or not at all, by default to its own file. If that has changed, only with `overwrite`."""
        write = lib.gn_document_overwrite if overwrite else lib.gn_document_save
        call(write, self._c, encode(self.name if path is None else path))

    def relocate(self, path: Path) -> None:
        """Makes `path` its own file, and rewrites the paths of imports and sub-nets to suit. It writes nothing."""
        call(lib.gn_document_relocate, self._c, encode(os.path.abspath(path)))

    def _element(self, number: int) -> Element | None:
        return Element(self, number) if lib.gn_element_tag(self._c, number) else None

    def _search(self, within: int, tag: str | None, id: str | None) -> Iterator[Element]:
        found = 0
        while found := lib.gn_document_find(self._c, within, found, encode(tag), encode(id)):
            yield Element(self, found)

    def _first(self, within: int, tag: str | None, id: str | None) -> Element:
        for element in self._search(within, tag, id):
            return element
        raise KeyError(f"there is no <{tag or '...'}>" + (f" called {id!r}" if id is not None else ""))

    def __reduce__(self) -> tuple[Callable[..., Document], tuple[bytes]]:
        return partial(Document.parse, name=self.name), (self.to_bytes(),)

    def __repr__(self) -> str:
        return f"<Document {self.name!r}>"


class Element:
    """An element of a document. `element["name"]` is one of its attributes."""

    def __init__(self, document: Document, number: int) -> None:
        self.document = document
        self._number = number

    @property
    def tag(self) -> str:
        return decode(self._ask(lib.gn_element_tag))

    @property
    def line(self) -> int:
        return int(self._ask(lib.gn_element_line))

    @property
    def parent(self) -> Element | None:
        return self.document._element(self._ask(lib.gn_element_parent))

    @property
    def children(self) -> list[Element]:
        children, number = [], self._ask(lib.gn_element_first_child)
        while number:
            children.append(Element(self.document, number))
            number = lib.gn_element_next(self.document._c, number)
        return children

    @property
    def attributes(self) -> Attributes:
        return Attributes(self)

    @property
    def text(self) -> str:
        return take_text(fetch(lib.gn_element_text, self.document._c, self._number))

    @text.setter
    def text(self, text: str) -> None:
        call(lib.gn_element_set_text, self.document._c, self._number, encode(text))

    @property
    def xml(self) -> str:
        return take_text(fetch(lib.gn_element_xml, self.document._c, self._number))

    def find(self, tag: str | None = None, id: str | None = None) -> Element:
        """As the document's, among the elements inside this one."""
        return self.document._first(self._number, tag, id)

    def find_all(self, tag: str | None = None) -> list[Element]:
        return list(self.document._search(self._number, tag, None))

    def insert(
        self, xml: str, attributes: Mapping[str, Setting] | None = None, *, before: Element | None = None
    ) -> Element:
        """Adds a child, last or ahead of another. It is written as XML, or given by its tag alone."""
        text = encode(xml if "<" in xml else f"<{xml}/>")
        made = Element(
            self.document, fetch(lib.gn_element_insert, self.document._c, *self._position(self, before), text)
        )
        try:
            made.attributes.update(attributes or {})
        except Exception:
            made.remove()
            raise
        return made

    def move(self, parent: Element, *, before: Element | None = None) -> None:
        call(lib.gn_element_move, self.document._c, self._number, *self._position(parent, before))

    def remove(self) -> None:
        call(lib.gn_element_remove, self.document._c, self._number)

    def __getitem__(self, name: str) -> str:
        if not (value := self._ask(lib.gn_element_attribute, encode(name))):
            raise KeyError(name)
        return decode(value)

    def __setitem__(self, name: str, value: Setting) -> None:
        call(lib.gn_element_set_attribute, self.document._c, self._number, encode(name), encode(_spell(value)))

    def __delitem__(self, name: str) -> None:
        if name not in self:
            raise KeyError(name)
        call(lib.gn_element_set_attribute, self.document._c, self._number, encode(name), ffi.NULL)

    def __contains__(self, name: str) -> bool:
        return name in self.attributes

    def __iter__(self) -> Iterator[str]:
        return iter(self.attributes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Element) and other.document is self.document and other._number == self._number

    def __hash__(self) -> int:
        return hash((self.document, self._number))

    def __repr__(self) -> str:
        if self.document._element(self._number) is None:
            return "<Element, removed>"
        return f"<Element {self.tag} {dict(self.attributes)}>"

    def _ask(self, query: C, *arguments: C) -> C:
        if self.document._element(self._number) is None:
            raise ArgumentError("the element has been removed")
        return query(self.document._c, self._number, *arguments)

    def _position(self, parent: Element, before: Element | None) -> tuple[int, int]:
        if any(other is not None and other.document is not self.document for other in (parent, before)):
            raise ArgumentError("the elements are in different documents; insert the `xml` of one into the other")
        return parent._number, 0 if before is None else before._number


class Attributes(MutableMapping[str, Any]):
    """An element's attributes as they are written, formulas included. Changing them edits the document."""

    def __init__(self, element: Element) -> None:
        self._element = element

    def __getitem__(self, name: str) -> str:
        return self._element[name]

    def __setitem__(self, name: str, value: Setting) -> None:
        self._element[name] = value

    def __delitem__(self, name: str) -> None:
        del self._element[name]

    def __iter__(self) -> Iterator[str]:
        return iter(names(partial(self._element._ask, lib.gn_element_attribute_name)))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return repr(dict(self))
