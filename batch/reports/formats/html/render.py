"""Fills templates. A page holds its own CSS, script and logo, or links to a site's shared ones."""

import base64
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import jinja2
import pandas as pd
from markupsafe import Markup, escape

from batch.model.columns import Column
from batch.model.messages import Message
from batch.reports.documents.cells import cell_texts
from batch.reports.documents.phrases import PROGRAM
from batch.reports.style import Style
from batch.reports.words import say, words

Links = Mapping[str, Sequence[str]]  # by column, an address or "" for each row
_TONES = {"+": "gain", "−": "loss"}
_PROSE_FROM = 40  # the width from which a column holds sentences


def render(template: str, style: Style, assets: str | None = None, **context: Any) -> bytes:
    """`assets` leads from the page to `asset_files`, as "" or "../" does; None makes it self-contained.

    `base.html` needs `title`, and takes `subtitle` and `warning`.
    """
    logo = ""
    if style.logo and assets is None:
        logo = f"data:image/{style.logo.kind};base64,{base64.b64encode(style.logo.data).decode()}"
    elif style.logo:
        logo = f"{assets}logo.{style.logo.kind}"
    page = _environment().get_template(template)
    text = page.render({"subtitle": "", "warning": ""} | context, style=style, assets=assets, logo=logo)
    return text.encode(errors="replace")


def asset_files(style: Style) -> dict[str, bytes]:
    """What pages rendered with `assets` link to, by file name."""
    folder = files(__package__).joinpath("templates")
    shared = {name: folder.joinpath(name).read_bytes() for name in ("page.css", "page.js")}
    return shared | ({f"logo.{style.logo.kind}": style.logo.data} if style.logo else {})


def column_classes(column: Column, minor: Collection[str] = ()) -> str:
    """`minor` columns are left out on a phone."""
    if column.kind != "text":
        kind = "n"
    else:
        kind = "name" if column.key in ("name", "opponent", "event") else "prose" * (column.width >= _PROSE_FROM)
    return f"{kind} minor".strip() if column.key in minor else kind


def table_rows(
    columns: Sequence[Column],
    frame: pd.DataFrame,
    links: Links | None = None,
    minor: Collection[str] = (),
    places: int = 2,
) -> list[Markup]:
    """Each row's cells, escaped. Made a column at a time: a template's loop is too slow for a large event."""
    made = []
    for column in columns:
        texts, classes = cell_texts(column, frame, places), column_classes(column, minor)
        safe = {text: str(escape(text)) for text in set(texts)}
        starts = {}
        for text in safe:
            tone = _TONES.get(text[:1], "") if column.kind in ("change", "shift") else ""
            named = f"{classes} {tone or (safe[text] if column.key == 'verdict' else '')}".strip()
            starts[text] = f'<td class="{named}">' if named else "<td>"
        targets = (links or {}).get(column.key, [""] * len(texts))
        made.append(
            [
                starts[text] + (f'<a href="{escape(to)}">{safe[text]}</a>' if to and text else safe[text])
                for text, to in zip(texts, targets, strict=True)
            ]
        )
    return [Markup("".join(cells)) for cells in zip(*made, strict=True)]


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=lambda value: words(value) if isinstance(value, Message) else value,
    )
    environment.globals |= {"program": PROGRAM, "say": say, "table_rows": table_rows, "column_classes": column_classes}
    return environment
