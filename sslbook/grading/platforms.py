"""How each course platform, or a person with no platform, names files and folders."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from itertools import product, takewhile
from typing import NamedTuple

# Each matches what the platform put before the student's own name for a file.
# Canvas is last, because the others' names may also have two numbers in a row.
PATTERNS = {
    "moodle": r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?P<kind>[a-z]+)_?",
    "brightspace": r"(?P<id>\d+)-\d+ - (?P<name>.+?) - "
    r"(?P<when>(?:(?! - ).)*\d{4}.*?)(?: - |$)",
    "blackboard": r"(?P<name>.+?_[^_]+)_[^\W\d_]+_(?P<when>\d{4}(?:-\d\d){5})"
    r"(?:_|(?P<kind>\.txt$))",
    # In team_1_4716_9900127_hw.ipynb, the 1 belongs to the group's name.
    "canvas": r"(?:LATE_)?(?P<name>[^_]+(?:_[^_A-Z ]*)*?"
    r"(?:_\d\d?(?=_\d{3,6}_\d{6,}_))?)_(?:(?i:late)_)?"
    r"(?P<id>(?<=anon_)[^\W_]{5}|\d+)_"
    r"(?:(?P<upload>\d{4,})_(?=.)|(?P<kind>text|link)\.html$)",
}
# Words that name a batch of students, and words that name a piece of work.
BATCH = re.compile(
    "late|early|on|time|section|sec|class|course|lab|tutorial|cohort|batch|week|period|"
    "(re)?submi(tted|ssions?)|handed|in|extensions?|regrades?|students|all|hw|homework|"
    r"assignments?|\w"
)
WORK = re.compile(
    "hw|homework|assignment|exercises?|lab|ps|pset|notebooks?|solutions?|answers?|work|"
    "submission|main|src|code|untitled|copy|of|my|draft|final|old|new|backup|scratch|"
    "notes|test|version|v|attempt|first|second|try|fixed|ipynb"
)


class Label(NamedTuple):
    """What the name of a file or folder says."""

    name: str
    platform: str = ""
    number: str = ""
    prefix: str = ""  # the part of the name that the platform added
    attempt: str = ""
    order: str = ""  # sorts as the files were handed in; empty if unknown
    generated: bool = False  # a receipt, or a page of text typed into the platform


def label_of(name: str) -> Label | None:
    for platform, pattern in PATTERNS.items():
        if match := re.match(pattern, name):
            part = match.groupdict("").get
            when, generated = part("when", ""), part("kind", "") not in ("", "file")
            order = _time(when) if when else part("upload", "").zfill(20)
            number = part("id", "")
            return Label(
                match["name"], platform, number, match[0], when, order, generated
            )
    return None


def _time(text: str) -> str:
    """Blackboard's or Brightspace's time, in a form that sorts."""
    if re.fullmatch(r"[\d-]+", text):
        return text
    text = re.sub(r"(\d\d?)[:_]?(\d\d)(\s*[AP]M)?$", r"\1:\2 \3", text.upper())
    text = " ".join(re.sub(r"(?<=[A-Z]{3})[A-Z]+|[,.]", "", text).split())
    for day, hour in product(
        ["%b %d %Y", "%d %b %Y", "%Y-%m-%d"], ["%I:%M %p", "%H:%M"]
    ):
        with suppress(ValueError):
            return datetime.strptime(text, f"{day} {hour}").isoformat()
    return ""


def usernames(names: Iterable[str]) -> dict[str, str]:
    """Blackboard's TITLE_USERNAME, where both may hold underscores, less the title."""
    parts = {name: name.split("_") for name in names}
    columns = zip(*(each[:-1] for each in parts.values()), strict=False)
    n_shared = len(list(takewhile(lambda column: len(set(column)) == 1, columns)))
    return {name: "_".join(each[n_shared or -1 :]) for name, each in parts.items()}


def words(name: str, *known: str) -> frozenset[str]:
    """The words of a name, and its long numbers, other than those of known names."""
    found = re.findall(r"[^\W\d_]+\d*|\d{5,}", name.casefold())
    return frozenset(found).difference(*map(words, known))


def is_batch(folder: str, assignment: str) -> bool:
    """Whether it is a name such as "late" or "Section 2"."""
    return any(len(_bare(word)) > 1 for word in words(folder)) and all(
        BATCH.fullmatch(_bare(word)) for word in words(folder, assignment)
    )


def person_in(name: str, *known: str) -> frozenset[str]:
    """The words that may be someone's name: none in "hw3 final (1)"."""
    found = (word for word in words(name, *known) if not re.fullmatch("[a-z]", word))
    return frozenset(word for word in found if not WORK.fullmatch(_bare(word)))


def is_one_work(names: set[str], *known: str) -> bool:
    """Whether they name one student's drafts, as "1" and "2" would not."""
    is_list = len(names) > 1 and all(len(n) == 1 or n.isdigit() for n in names)
    return bool(names) and not is_list and not any(person_in(n, *known) for n in names)


def _bare(word: str) -> str:
    return word.rstrip("0123456789")
