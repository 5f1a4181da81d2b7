"""A page of tables and charts. No script, link or image: some report viewers would run or load them."""

from collections.abc import Iterable, Sequence
from importlib.resources import files

from chatproof.reports.safe_text import for_html, one_line


def figures_page(title: str, body: Iterable[str]) -> str:
    """Returns a whole page around these pieces of HTML."""
    style = (files(__package__) / "figures.css").read_text(encoding="utf-8")
    return f'<!doctype html><title>{title}</title><div class="figures"><style>{style}</style>{"".join(body)}</div>'


def html_table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Returns a table of cells that are HTML already."""
    head = "".join(f"<th>{title}</th>" for title in titles)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f"<table><tr>{head}</tr>{body}</table>"


def html_line(text: str) -> str:
    """Returns the text as one line of HTML."""
    return for_html(one_line(text, 500))
