"""From a master notebook to the students' copy, by nbgrader's own steps."""

import json
from hashlib import sha256
from pathlib import Path
from urllib.parse import unquote

from sslbook.grading.notebooks import Ungradable, read_cells

STEPS = [
    "LockCells",
    "ClearSolutions",
    "ClearOutput",
    "CheckCellMetadata",
    "ClearHiddenTests",
    "ClearMarkScheme",
    "ComputeChecksums",
]


def students_copy(master: Path) -> bytes:
    """The notebook without its solutions, rubrics and hidden tests."""
    # Slow to load, and a student's check needs neither.
    import nbformat
    from nbgrader import preprocessors
    from nbgrader.nbgraderformat import ValidationError

    notebook = nbformat.read(master, as_version=4)
    try:
        for step in STEPS:
            notebook, _ = getattr(preprocessors, step)().preprocess(notebook, {})
    except (RuntimeError, ValidationError) as error:
        raise ValueError(f"nbgrader refuses {master}: {error}") from None
    for cell in notebook.cells:  # nbgrader leaves the pictures of a removed answer
        for name in list(cell.get("attachments", {})):
            if name not in unquote(cell.source):
                del cell.attachments[name]
    notebook.metadata["as_released"] = _fingerprint(nbformat.writes(notebook).encode())
    return f"{nbformat.writes(notebook)}\n".encode()


def may_hold_work(copy: bytes, new_copy: bytes) -> bool:
    """Whether any of its cells differs from its own release, and from the new one."""
    try:
        now = _fingerprint(copy)
    except Ungradable:
        return True
    released = json.loads(copy).get("metadata", {}).get("as_released")
    return now not in (released, _fingerprint(new_copy))


def _fingerprint(notebook: bytes) -> str:
    sources = [cell.source for cell in read_cells(notebook) if cell.source]
    return sha256(json.dumps(sources).encode()).hexdigest()[:16]
