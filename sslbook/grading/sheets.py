"""CSV files that go to a spreadsheet program, and come back from one."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from bs4 import UnicodeDammit

from sslbook.core.spreadsheets import as_text

MAX_BYTES = 20_000_000
# A spreadsheet may split on another separator than ours, and start a cell here.
INNER_FORMULA = re.compile(r'(?<=[,;\t\r\n])(?=[ "]*[=+\-@])')


class Sheet(NamedTuple):
    """Every row is as long as the longest. ``header`` is the index of a row."""

    rows: list[list[str]]
    header: int = 0
    separator: str = ","

    @property
    def columns(self) -> list[str]:
        return [folded(name) for name in self.rows[self.header]]


def folded(text: str) -> str:
    """Text without the case, spacing and apostrophes that typing and saving change."""
    return " ".join(text.replace("'", "").casefold().split())


def read_sheet(path: Path, *columns: str) -> Sheet:
    """The sheet, whose header is the first row that names all of those columns."""
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB.")
    decoded = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"])
    for separator in ",;\t":
        lines = io.StringIO(decoded.unicode_markup, newline="")
        try:
            rows = list(csv.reader(lines, delimiter=separator))
        except csv.Error:
            continue
        for header, row in enumerate(rows):
            if set(map(folded, columns)) <= set(map(folded, row)):
                width = max(map(len, rows))
                padded = [row + [""] * (width - len(row)) for row in rows]
                return Sheet(padded, header, separator)
    raise ValueError(f"{path} is not a CSV file with the columns {', '.join(columns)}.")


def sheet_bytes(rows: Iterable[Sequence[str]], separator: str = ",") -> bytes:
    """With a byte-order mark, without which Excel garbles accents."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode("utf-8-sig", "replace")


def text_cell(text: str) -> str:
    """Text that no spreadsheet will run, whichever separator it splits on."""
    return INNER_FORMULA.sub("'", as_text(text))


def number_cell(number: float | None) -> str:
    return "" if number is None else f"{number:g}"
