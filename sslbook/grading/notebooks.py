"""Reading notebooks by what their cells say, since metadata is so often lost."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

MAX_BYTES = 20_000_000
MAX_CODE = 500_000  # characters
CHECK_CALL = re.compile(r"^check\(\s*check_(\w+),\s*points=(\d+\.?\d*)", re.M)
PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")


class Ungradable(ValueError):
    """A file that cannot be marked. The message says why."""


@dataclass(frozen=True)
class Cell:
    source: str
    kind: str = "code"
    grade_id: str = ""
    id: str = ""
    printed: str = ""  # the text of its saved outputs
    pictures: tuple[str, ...] = ()  # its saved plots and pasted images, as data URLs

    def has_function(self, name: str) -> bool:
        return bool(re.search(rf"^[ \t]*def +{name}\b", self.source, re.M))

    def defines(self, name: str) -> bool:
        assigned = re.search(rf"^{name} *=", self.source, re.M)
        return self.has_function(name) or bool(assigned)

    def checks(self, name: str) -> bool:
        called = (call[1] for call in CHECK_CALL.finditer(self.source))
        return self.grade_id == f"check_{name}" or name in called


def read_cells(content: bytes) -> list[Cell]:
    if len(content) > MAX_BYTES:
        raise Ungradable(
            f"over {MAX_BYTES // 10**6} MB: clear its outputs and save it again"
        )
    try:
        cells = [_cell(cell) for cell in json.loads(content)["cells"]]
    except (ValueError, RecursionError) as error:
        raise Ungradable(
            "not a notebook, or cut off: save it again as an .ipynb file"
        ) from error
    except (KeyError, TypeError, AttributeError) as error:
        raise Ungradable("not a notebook: it has no list of cells") from error
    if sum(len(cell.source) + 200 for cell in code_of(cells)) > MAX_CODE:
        raise Ungradable(f"more code than the limit of {MAX_CODE:,} characters")
    return cells


def code_of(cells: list[Cell]) -> list[Cell]:
    return [cell for cell in cells if cell.kind == "code"]


def _cell(cell: dict[str, Any]) -> Cell:
    outputs = cell.get("outputs") or []
    shown = [output.get("data", {}) for output in outputs]
    texts = [output.get("text", "") for output in outputs]
    texts += [output["ename"] for output in outputs if "ename" in output]
    unpictured = (data for data in shown if data and not data.keys() & set(PICTURES))
    texts += [data.get("text/plain", "(See the notebook.)") for data in unpictured]
    source = "".join(cell["source"]).replace("\r\n", "\n").rstrip()
    return Cell(
        re.sub(r"\A\s*\n", "", source),  # the first line's indent may be every line's
        str(cell["cell_type"]),
        str(cell.get("metadata", {}).get("nbgrader", {}).get("grade_id", "")),
        str(cell.get("id", "")),
        "\n".join("".join(text).rstrip() for text in texts if text),
        tuple(_pictures([*shown, *(cell.get("attachments") or {}).values()])),
    )


def _pictures(bundles: list[dict[str, Any]]) -> Iterator[str]:
    for data in bundles:
        for kind in PICTURES:
            if kind in data:
                yield f"data:{kind};base64,{''.join(data[kind])}"
