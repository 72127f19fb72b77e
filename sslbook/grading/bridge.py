"""Calls between the process that holds the checks and the one that holds the answers.

Data crosses as a copy. Anything else stays where it is, and the other side gets a
``Remote`` for it. So no code of the student's runs beside a check, and no code of the
master's runs beside the student's.
"""

import copy
import inspect
import io
import pickle
import sys
from base64 import b64decode, b64encode
from collections.abc import Callable
from itertools import count
from multiprocessing import RLock
from typing import Any

import numpy as np
import pandas as pd
from joblib import parallel_config
from sklearn.base import BaseEstimator

from sslbook.grading.checks import Mistake, barred, quiet
from sslbook.grading.plain_data import PLAIN, as_plain, from_plain

MASTER = "master"  # the module in which the checks run
MAX_BYTES = 50_000_000
# Comparisons are left out, so that no object can claim to equal the right answer.
SPECIAL = ["call", "len", "iter", "next", "getitem", "bool", "float", "index", "array"]
CHANGEABLE = (np.ndarray, list, dict, pd.DataFrame)


class Remote:
    """An object of the other process."""

    _ask: Callable[..., Any]
    _number: int

    def __getattr__(self, name: str) -> Any:
        return self._ask("getattr", name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._ask("setattr", name, value)

    def __delattr__(self, name: str) -> None:
        self._ask("delattr", name)

    def __copy__(self) -> Any:
        return self._ask("copy")

    def __deepcopy__(self, _: object) -> Any:
        return self._ask("deepcopy")


@barred.register
def _(function: Remote, banned: tuple[str, ...]) -> Callable[..., Any]:
    return function._ask("barred", banned)


def _open_name(name: str) -> str:
    """Not such as ``__globals__``, which would lead from a callback to its check."""
    if name.startswith("__") and not name.startswith(("__sklearn_", "__name__")):
        raise AttributeError(name)
    return name


def _special(name: str) -> Callable[..., Any]:
    return lambda it, /, *a, **k: getattr(type(it), f"__{name}__")(it, *a, **k)


OPERATIONS: dict[str, Callable[..., Any]] = {
    "getattr": lambda it, name: getattr(it, _open_name(name)),
    "setattr": lambda it, name, value: setattr(it, _open_name(name), value),
    "delattr": lambda it, name: delattr(it, _open_name(name)),
    "another": lambda it, /, *arguments, **options: type(it)(*arguments, **options),
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "barred": barred,
    **{name: _special(name) for name in SPECIAL},
}


class Bridge:
    """One end. ``exchange`` sends a message to the other, and returns its next one."""

    def __init__(self, exchange: Callable[[str], str], holds_checks: bool) -> None:
        self.exchange, self.holds_checks = exchange, holds_checks
        self.lent: dict[int, Any] = {}
        self._numbers, self._turn = count(1), RLock()

    def remote(
        self, number: int, name: str, specials: list[str], kinds: Any = ()
    ) -> Any:
        def forward(operation: str) -> Callable[..., Any]:
            return lambda _, /, *a, **k: self._call(number, operation, a, k)

        members: dict[str, Any] = {
            f"__{special}__": forward(special)
            for special in SPECIAL
            if special in specials
        }
        members["_ask"] = lambda _, operation, *a: self._call(number, operation, a, {})
        members |= {"__new__": forward("another"), "_number": number}
        if known := next(filter(None, (_own_class(*kind) for kind in kinds)), None):
            members["__class__"] = known  # for isinstance
        return object.__new__(type(name, (Remote,), members))

    def serve(self, message: str) -> str:
        """The reply to a call."""
        try:
            number, operation, arguments, options = self._load(message)
            if number not in self.lent:
                raise Mistake("Your answer uses something kept from another check.")
            given = dict(enumerate(arguments)) | options
            watched = {k: v for k, v in given.items() if isinstance(v, CHANGEABLE)}
            before = {key: self._dump(value) for key, value in watched.items()}
            # A Remote cannot be sent on to joblib's own processes.
            with quiet(), parallel_config("sequential"):
                result = OPERATIONS[operation](self.lent[number], *arguments, **options)
            changed = {k: v for k, v in watched.items() if self._dump(v) != before[k]}
            return "=" + self._dump((result, changed))
        except BaseException as error:
            return "!" + self._dump(error)

    def _call(self, number: int, operation: str, arguments: Any, options: Any) -> Any:
        with self._turn:  # an answer may call from several threads or forks
            reply = self.exchange(
                "?" + self._dump((number, operation, arguments, options))
            )
            while reply.startswith("?"):
                reply = self.exchange(self.serve(reply))
        if reply.startswith("!"):
            raise self._load(reply)
        result, changed = self._load(reply)
        given = dict(enumerate(arguments)) | options
        for key, value in changed.items():
            _overwrite(given[key], value)
        return result

    def _dump(self, value: Any) -> str:
        class Pickler(pickle.Pickler):
            persistent_id = staticmethod(self._describe)

        Pickler(file := io.BytesIO(), protocol=4).dump(value)
        if file.tell() > MAX_BYTES:
            raise Mistake(f"Your answer hands over more than {MAX_BYTES // 10**6} MB.")
        return b64encode(file.getvalue()).decode()

    def _load(self, message: str) -> Any:
        class Unpickler(pickle.Unpickler):
            persistent_load = staticmethod(self._rebuild)

        class DataOnly(Unpickler):
            def find_class(self, module: str, name: str) -> Any:
                raise pickle.UnpicklingError("Only data is accepted from an answer.")

        reader = DataOnly if self.holds_checks else Unpickler
        return reader(io.BytesIO(b64decode(message[1:]))).load()

    def _describe(self, value: Any) -> tuple[Any, ...] | None:
        """None for what pickle may write by itself."""
        if isinstance(value, Remote):
            return "yours", value._number
        if type(value) in PLAIN or (self.holds_checks and not _is_masters(value)):
            return None
        if not self.holds_checks and (plain := as_plain(value)):
            return plain
        self.lent[number := next(self._numbers)] = value
        kind = type(value)
        specials = [name for name in SPECIAL if hasattr(kind, f"__{name}__")]
        kinds = [(base.__module__, base.__name__) for base in kind.__mro__]
        return "mine", number, kind.__name__, specials, kinds

    def _rebuild(self, description: tuple[Any, ...]) -> Any:
        kind, *details = description
        if kind == "yours":
            return self.lent[details[0]]
        return self.remote(*details) if kind == "mine" else from_plain(kind, *details)


def _own_class(module: str, name: str) -> type | None:
    """A model's class, or one that the master defines. Never one of data."""
    module = MASTER if module == "__main__" else module
    kind = getattr(sys.modules.get(module), "__dict__", {}).get(name)
    if not isinstance(kind, type):
        return None
    return (
        kind if kind.__module__ == MASTER or issubclass(kind, BaseEstimator) else None
    )


def _is_masters(value: Any) -> bool:
    """Whether it holds the master's code, or is a closure that pickle cannot send."""
    if inspect.ismethod(value):
        return _is_masters(value.__self__)
    if inspect.isgenerator(value):
        return True
    maker = (
        value if isinstance(value, type) or inspect.isfunction(value) else type(value)
    )
    return maker.__module__ == MASTER or "<" in maker.__qualname__


def _overwrite(ours: Any, theirs: Any) -> None:
    """Repeat what the other side did to its copy of an argument."""
    if isinstance(ours, dict):
        ours.clear()
        ours.update(theirs)
    elif isinstance(ours, pd.DataFrame):
        vars(ours).update(vars(theirs))
    elif isinstance(ours, list) or np.shape(ours) == np.shape(theirs):
        ours[:] = theirs
