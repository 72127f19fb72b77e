"""The files of a folder or a zip, which is never unpacked."""

import re
import stat
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple
from unicodedata import normalize
from zipfile import BadZipFile, ZipFile, ZipInfo, is_zipfile

from sslbook.grading.notebooks import Ungradable
from sslbook.grading.platforms import (
    Label,
)

MAX_FILES = 50_000
LITTER = re.compile(r"\.[^.].*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini")
UNREADABLE = (OSError, EOFError, BadZipFile, RuntimeError, zlib.error)
Parts = tuple[str, ...]


class Entry(NamedTuple):
    """A file, or a folder if it cannot be opened."""

    parts: Parts
    open: Callable[[], IO[bytes]] | None = None
    size: int = 0
    label: Label = Label("")
    given: Parts = ()  # its path under the student's own name for it
    doubt: str = ""

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(*self.parts)

    @property
    def is_notebook(self) -> bool:
        return bool(self.open) and self.parts[-1].lower().endswith(".ipynb")

    def read(self, limit: int) -> bytes:
        assert self.open
        with self.open() as stream:
            return stream.read(limit + 1)


@contextmanager
def entries_of(place: Path) -> Iterator[list[Entry]]:
    if place.is_dir():
        yield _tidied(_on_disk(place))
    elif is_zipfile(place):
        with ZipFile(place) as archive:
            yield _tidied(_in_zip(archive, info) for info in archive.infolist())
    else:
        raise ValueError(f"{place} is neither a folder nor a whole zip file.")


def _on_disk(folder: Path) -> Iterator[Entry]:
    for path in folder.rglob("*"):
        parts, about = path.relative_to(folder).parts, path.lstat()
        if stat.S_ISLNK(about.st_mode):
            yield Entry(parts, _refuse_link)
        elif stat.S_ISREG(about.st_mode):
            yield Entry(parts, partial(_open, path), about.st_size)
        elif stat.S_ISDIR(about.st_mode):
            yield Entry(parts)


def _in_zip(archive: ZipFile, info: ZipInfo) -> Entry:
    name = info.filename.replace("\\", "/")
    if not info.flag_bits & 0x800:  # Info-ZIP and macOS write UTF-8 without its flag
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    parts = tuple(part for part in name.split("/") if part not in ("", ".", ".."))
    if stat.S_ISLNK(info.external_attr >> 16):
        return Entry(parts, _refuse_link)
    if name.endswith("/"):
        return Entry(parts)
    return Entry(parts, partial(archive.open, info), info.file_size)


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _refuse_link() -> IO[bytes]:
    raise Ungradable("a link to another file: replace it with the notebook")


def _tidied(entries: Iterator[Entry]) -> list[Entry]:
    """Litter leaves its folder behind, since that may be all there is of a student."""
    tidy = []
    for entry in entries:
        kept = takewhile(lambda part: not LITTER.fullmatch(part), entry.parts)
        if parts := tuple(normalize("NFC", part) for part in kept):
            is_whole = len(parts) == len(entry.parts)
            tidy.append(entry._replace(parts=parts) if is_whole else Entry(parts))
    if (n_files := sum(bool(entry.open) for entry in tidy)) > MAX_FILES:
        raise ValueError(f"There are {n_files:,} files; the limit is {MAX_FILES:,}.")
    return sorted(tidy, key=lambda entry: entry.parts)
