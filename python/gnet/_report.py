"""HTML reports, and showing them in Jupyter."""

from __future__ import annotations

import html
from collections.abc import Callable
from typing import Any

from gnet._c import C, encode, fetch, lib, own, take_text
from gnet.errors import ArgumentError


def create(title: str, *needs: object) -> C:
    return own(lib.gn_report_create(encode(title)), lib.gn_report_destroy, *needs)


def render(report: C) -> str:
    return take_text(fetch(lib.gn_report_html, report))


def page(title: str, add: C, *arguments: C) -> Callable[[], str]:
    """What makes the page of one of the library's gn_report_add_ functions."""

    def make() -> str:
        add(report := create(title), *arguments)
        return render(report)

    return make


class Reportable:
    """Its page is made only when it is asked for."""

    _page: Callable[[], str | None] | None = None

    def to_html(self) -> str:
        """The report, as one page that needs no network."""
        if (page := self._page and self._page()) is None:
            raise ArgumentError(
                "this result has no report: it was pickled, its run has moved on, or no file holds its rows"
            )
        return page

    def _repr_html_(self) -> str | None:
        if (page := self._page and self._page()) is None:
            return None
        # The frame keeps the page's styles and scripts apart from the notebook's.
        style, sandbox = "width: 100%; height: 720px; border: 0; resize: vertical", "allow-scripts allow-downloads"
        return f'<iframe title="report" sandbox="{sandbox}" style="{style}" srcdoc="{html.escape(page)}"></iframe>'

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_page": None}
