"""An answer's values as built-in data, which can be read without running any code."""

import builtins
import io
from collections import namedtuple
from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from sslbook.grading.checks import Mistake, explain

PLAIN: list[Any] = [
    type(None),
    bool,
    int,
    float,
    str,
    bytes,
    list,
    tuple,
    dict,
    set,
    frozenset,
]


def as_plain(value: Any) -> tuple[Any, ...] | None:
    """The arguments of ``from_plain``, which may hold further values to convert."""
    match value:
        case np.ndarray() if value.dtype.hasobject:
            return "objects", value.shape, np.asarray(value).ravel().tolist()
        case np.ndarray() | np.generic():
            np.save(file := io.BytesIO(), np.asarray(value), allow_pickle=False)
            return "array", file.getvalue(), isinstance(value, np.generic)
        case sparse.sparray() | sparse.spmatrix():
            A, is_array = value.tocoo(), isinstance(value, sparse.sparray)
            return "sparse", A.data, A.coords, A.shape, value.format, is_array
        case pd.DataFrame():
            columns = [column.reset_index(drop=True) for _, column in value.items()]
            return "table", columns, value.index, value.columns
        case pd.Series():
            return "series", _items(value), str(value.dtype), value.index, value.name
        case pd.Index():
            return "index", _items(value), str(value.dtype), list(value.names)
        case pd.api.extensions.ExtensionArray():
            return "column", pd.Series(value)
        case pd.Timestamp() | pd.api.typing.NaTType():
            return "time", str(value)
        case pd.api.typing.NAType():
            return ("gap",)
        case range():
            return "range", value.start, value.stop, value.step
        case complex():
            return "complex", value.real, value.imag
        case tuple() if hasattr(value, "_fields"):
            return "named", list(value._fields), list(value)
        case BaseException():
            known = (k for k in type(value).__mro__ if k.__module__ == "builtins")
            kind = "Mistake" if isinstance(value, Mistake) else next(known).__name__
            return "error", kind, str(value), explain(value)
    for base in PLAIN:
        if isinstance(value, base):
            return "plain", base(value)
    return ("plain", float(value)) if isinstance(value, Real) else None


def from_plain(kind: str, *details: Any) -> Any:
    return BUILDERS[kind](*details)


def _items(column: pd.Series | pd.Index) -> np.ndarray:
    return column.to_numpy(None if isinstance(column.dtype, np.dtype) else object)


def _array(saved: bytes, is_scalar: bool) -> Any:
    array = np.load(io.BytesIO(saved), allow_pickle=False)
    return array[()] if is_scalar else array


def _sparse(data: Any, places: Any, shape: Any, form: str, is_array: bool) -> Any:
    make = sparse.coo_array if is_array else sparse.coo_matrix
    return make((data, places), shape).asformat(form)


def _table(columns: list[pd.Series], index: pd.Index, names: pd.Index) -> pd.DataFrame:
    table = pd.DataFrame(dict(enumerate(columns)), range(len(index)))
    return table.set_axis(index).set_axis(names, axis=1)


def _index(values: Any, dtype: str, names: list[Any]) -> pd.Index:
    if len(names) > 1:
        return pd.MultiIndex.from_tuples(values, names=names)
    return pd.Index(values, dtype, name=names[0])


def _error(kind: str, message: str, explanation: str) -> Exception:
    """Of the nearest built-in class, so that a check can catch it."""
    base = getattr(builtins, kind, Mistake)
    if not issubclass(base, Exception) or issubclass(
        base, UnicodeError | ExceptionGroup
    ):
        base = Exception
    error: Any = base(message)
    error.explanation = str(explanation)
    return error


BUILDERS: dict[str, Callable[..., Any]] = {
    "objects": lambda shape, items: np.fromiter(items, object).reshape(shape),
    "array": _array,
    "sparse": _sparse,
    "table": _table,
    "series": lambda values, dtype, index, name: pd.Series(values, index, dtype, name),
    "index": _index,
    "column": lambda series: series.array,
    "time": pd.Timestamp,
    "gap": lambda: pd.NA,
    "range": range,
    "complex": complex,
    "named": lambda names, items: namedtuple("Named", names, rename=True)(*items),
    "error": _error,
    "plain": lambda value: value,
}
