"""The label rule: which rows of y are unlabeled, and what the classes are.

Inside the library a label is a *code*: the position of its class in ``classes``,
or ``UNLABELED``. Nothing outside this module looks at the user's own markers.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import assert_all_finite, column_or_1d

from sslbook.core.arrays import BoolArray, FloatArray, IntArray

UNLABELED = -1
MISSING_TEXT = ("", "nan", "NaN", "<NA>")
MANY_CLASSES = 20


@dataclass(frozen=True)
class Labels:
    """The classes in sorted order, a code for each row, and the marker in force."""

    classes: NDArray[Any]
    codes: IntArray
    marker: Any

    @property
    def labeled(self) -> BoolArray:
        return self.codes != UNLABELED


def read_labels(y: Any, unlabeled: Any = None) -> Labels:
    """Apply the label rule to the class labels ``y``."""
    column = as_column(y)
    marker = choose_marker(column) if unlabeled is None else unlabeled
    labeled = labeled_rows(column, marker)
    classes, known_codes = find_classes(column[labeled])
    if _are_quantities(column[labeled]):
        raise ValueError(
            f"y holds {len(classes)} different numbers in {labeled.sum():,} labels, "
            "so they look like quantities. To predict a quantity, use a regressor, "
            "such as LaplacianRegressor or KernelRidgeRegressor. If they really are "
            "classes, pass pandas.Categorical(y), or strings."
        )
    codes = np.full(len(column), UNLABELED)
    codes[labeled] = known_codes
    if len(classes) < 2:
        hint = "" if labeled.all() or marker is None else f" ({marker!r} is no label)"
        raise ValueError(
            f"The labeled rows hold only one class, {classes.tolist()[0]!r}{hint}. "
            "Label at least one row of every class."
        )
    return Labels(classes, codes, marker)


def read_targets(y: Any, unlabeled: Any = None) -> FloatArray:
    """Apply the label rule to real-valued targets: unlabeled rows become NaN."""
    column = as_column(y)
    labeled = labeled_rows(column, unlabeled)
    targets = np.full(len(column), np.nan)
    try:
        targets[labeled] = column[labeled].to_numpy(dtype=float)
    except ValueError as error:
        raise ValueError(f"Regression needs numbers in y: {error}.") from error
    assert_all_finite(targets[labeled], input_name="y")
    return targets


def holds_quantities(y: Any, unlabeled: Any = None) -> bool:
    """Whether y is for a regressor, which is when ``read_labels`` says to use one."""
    column = as_column(y)
    marker = choose_marker(column) if unlabeled is None else unlabeled
    return _are_quantities(column[has_label(column, marker)])


def safe_names(classes: NDArray[Any]) -> Any:
    """Names under which to hand labeled rows on to another estimator.

    These are the classes themselves, so that settings such as ``class_weight`` keep
    their meaning, unless the label rule would mistake a class for "no label".
    Many numbers go as a Categorical, since a sample of them can look like quantities.
    """
    numbers = _as_numbers(pd.Series(classes))
    mistakable = -1 in numbers and set(numbers) != {-1, 1}
    names = np.arange(len(classes)) if mistakable else classes
    many_numbers = names.dtype.kind in "iuf" and len(names) > MANY_CLASSES
    return pd.Categorical(names) if many_numbers else names


def has_classmate(codes: IntArray) -> BoolArray:
    """Which of these labels can be held out, since their class has another."""
    return np.bincount(codes)[codes] > 1


def as_column(y: Any) -> pd.Series:
    if y is None:
        raise ValueError("Fitting requires y to be passed, but the target y is None.")
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    if isinstance(y, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        return pd.Series(y)
    if np.ma.is_masked(y):
        y = y.tolist()  # with None under the mask, which np.asarray would lift
    # Left to itself, NumPy would turn the list ["cat", 1] into strings.
    values = np.asarray(y, dtype=object if isinstance(y, list | tuple) else None)
    return pd.Series(column_or_1d(values, warn=True))


def choose_marker(column: pd.Series) -> int | None:
    """Decide whether −1 means "no label" (return −1) or is a class (return None)."""
    if _is_missing(column).any():
        return None
    numbers = _as_numbers(column)
    values = set(pd.unique(numbers))
    if values == {-1, 1}:
        return None
    if values == {-1, 0, 1} and np.sum(numbers == 0) > np.sum(numbers == -1):
        raise ValueError(
            "y holds -1, 0 and +1, with more 0 than -1, so either could mean "
            "'no label'. Pass unlabeled=0 or unlabeled=-1, or write NaN for the "
            "unlabeled rows. If all three are classes, pass unlabeled=np.nan."
        )
    return -1


def has_label(column: pd.Series, marker: Any) -> BoolArray:
    """True where the label is neither missing nor the marker."""
    labeled = ~_is_missing(column)
    if isinstance(marker, str):
        labeled &= (column.astype(str).str.strip() != marker.strip()).to_numpy()
    if not pd.isna(marker):
        labeled &= _as_numbers(column) != pd.to_numeric(marker, errors="coerce")
    return labeled


def labeled_rows(column: pd.Series, marker: Any) -> BoolArray:
    if not (labeled := has_label(column, marker)).any():
        raise ValueError(
            "y has no labeled row. Semi-supervised learning needs at least a few."
        )
    return labeled


def _is_missing(column: pd.Series) -> BoolArray:
    missing = column.isna()
    if not pd.api.types.is_numeric_dtype(column):
        missing |= column.astype(str).str.strip().isin(MISSING_TEXT)
    return missing.to_numpy()


def _as_numbers(column: pd.Series) -> FloatArray:
    """Each label as a number, so that "-1" counts as −1. Other text becomes NaN."""
    return pd.to_numeric(column, errors="coerce").to_numpy(float, na_value=np.nan)


def _are_quantities(known: pd.Series) -> bool:
    """Fractions; or many whole numbers, often seen just once, and no run of codes."""
    values = known.infer_objects().to_numpy()
    if values.dtype.kind not in "iuf":
        return False
    if np.any(values != values.round()):
        return True
    numbers, counts = np.unique(values.astype(float), return_counts=True)
    if len(numbers) <= MANY_CLASSES or isinstance(known.dtype, pd.CategoricalDtype):
        return False
    # Codes usually count up from 0 or 1, so a run from there may have more gaps.
    filled = len(numbers) / (np.ptp(numbers) + 1)
    is_run = filled >= (0.5 if abs(numbers[0]) < 10 else 0.8)
    return not is_run and bool(np.mean(counts == 1) >= 1 / 3)


def find_classes(known: pd.Series) -> tuple[NDArray[Any], IntArray]:
    values = known.infer_objects().to_numpy()
    if values.dtype == object:
        _check_names(pd.unique(values))
    if values.dtype.kind == "f":
        assert_all_finite(values, input_name="y")
        if (fractions := values[values % 1 != 0]).size:
            raise ValueError(
                f"Unknown label type: y holds continuous values such as "
                f"{fractions[0]:g}. Classes are whole numbers or strings; to predict "
                "a quantity, use a regressor."
            )
    codes, classes = pd.factorize(values, sort=True)
    return classes, codes


def _check_names(names: NDArray[Any]) -> None:
    """Refuse classes that are probably one class typed in several ways."""
    if others := [name for name in names if not isinstance(name, str)]:
        raise ValueError(
            f"Unknown label type: y holds {others[0]!r} among labels of another "
            "type. Use all strings or all numbers, and None or NaN for 'no label'."
        )
    spellings: dict[str, list[str]] = {}
    for name in names:
        spellings.setdefault(" ".join(name.split()).casefold(), []).append(str(name))
    if look_alikes := [group for group in spellings.values() if len(group) > 1]:
        raise ValueError(
            f"These classes differ only in case or spacing: {look_alikes}. Give each "
            "class one spelling or, if they really differ, clearly different names."
        )
