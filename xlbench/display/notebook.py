"""HTML for a notebook."""

from collections.abc import Sequence
from html import escape

import pandas as pd


def html_block(content: str) -> str:
    """The classes keep a notebook from reading a name with dollar signs as mathematics."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{content}</div>\n'


def table_html(before: Sequence[str], table: pd.DataFrame, after: Sequence[str] = ()) -> str:
    """A table between paragraphs, without its index. All text is escaped."""
    above, below = ("".join(f"<p>{escape(text)}</p>" for text in part if text) for part in (before, after))
    cells = table.to_html(index=False, border=0, na_rep="", float_format="{:zg}".format)
    return html_block(above + cells + below)
