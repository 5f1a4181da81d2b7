"""Write a probe file into the current folder, and load it."""

import csv
import io
from pathlib import Path

import pytest
from openpyxl import Workbook

from chatproof.errors import InputError
from chatproof.loading.probes import load_probes


def load(content, name="p.json"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return load_probes([Path(name)], Path.cwd())


def problems(content, name="p.json"):
    with pytest.raises(InputError) as error:
        load(content, name)
    return list(error.value.args)


def delimited(rows, delimiter=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **options).writerows(rows)
    return text.getvalue()


def workbook(rows, change=lambda sheet: None):
    book, content = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append([None if cell == "" else cell for cell in row])
    change(book.active)
    book.save(content)
    return content.getvalue()
