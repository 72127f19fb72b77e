"""The files that grading leaves. None is ever half written, and no edit is lost."""

import os
import shutil
from hashlib import sha256
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile
from uuid import uuid4


def digest(*parts: object) -> str:
    return sha256(ascii(parts).encode()).hexdigest()


def replace_file(path: Path, content: bytes) -> None:
    """Whatever stops this leaves the old file or the new one, whole."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid4().hex}.part")
    try:
        with draft.open("wb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


class Records:
    """Everything that belongs with one table of grades, and is named after it."""

    def __init__(self, table: Path) -> None:
        self.table = table
        self.marks = self.beside("marks.csv")
        self.feedback = self.beside("feedback")
        self.written = self.beside("written")
        self.earlier = self.beside("earlier")
        self.cache = self.beside("cache")
        self.table_as_written = self.cache / "table.csv"
        self.marks_as_read = self.cache / "marks.csv"
        self.sheet_used = self.cache / "sheet.txt"
        self._ledger = self.cache / "written.txt"
        self._ours: set[str] = set()

    def beside(self, ending: str) -> Path:
        return self.table.with_name(f"{self.table.stem}-{ending}")

    def prepare(self) -> None:
        """Fail now, and not after the long run, if something cannot be written."""
        written = [self.written] if self.written.exists() else []
        for folder in (self.table.parent, self.feedback, self.cache, *written):
            try:
                folder.mkdir(parents=True, exist_ok=True)
                TemporaryFile(dir=folder).close()
            except OSError as error:
                raise ValueError(
                    f"Cannot write in {folder}: {error.strerror}."
                ) from None
        if self.table.exists():
            self.table.open("a").close()  # it may be read-only, or open in Excel
        if self._ledger.exists():
            self._ours = set(self._ledger.read_text().split())

    def wrote(self, content: bytes) -> bool:
        return sha256(content).hexdigest() in self._ours

    def write(self, path: Path, content: bytes, keep_old: bool = False) -> Path | None:
        """Replace the file. If we did not write the old one, return a copy's path."""
        old = path.read_bytes() if path.exists() else None
        if (ours := sha256(content).hexdigest()) not in self._ours:
            self._ours.add(ours)
            with self._ledger.open("a") as ledger:
                ledger.write(f"\n{ours}")
        if old == content:
            return None
        copy = (
            self.keep(path, old) if old and (keep_old or not self.wrote(old)) else None
        )
        replace_file(path, content)
        return copy

    def keep(self, path: Path, content: bytes) -> Path:
        """Store what a file once held, under a new name."""
        names = (self.earlier / f"{path.stem}-{n}{path.suffix}" for n in count(1))
        replace_file(copy := next(name for name in names if not name.exists()), content)
        return copy
