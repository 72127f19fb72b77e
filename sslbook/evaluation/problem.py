"""The data of an experiment, read once, and one split of its rows."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sslbook.core.arrays import BoolArray, IntArray, Matrix, as_rows
from sslbook.core.features import check_lengths, check_order
from sslbook.core.labels import UNLABELED, read_labels, read_targets


class Split(NamedTuple):
    """Masks of the rows to train on, that keep their label, and to score."""

    train: BoolArray
    labeled: BoolArray
    scored: BoolArray


@dataclass(frozen=True)
class Problem:
    """Rows and their answers. Regression has no classes, and 0 for every known code."""

    X: Matrix
    y: NDArray[Any]  # in the user's own names; meaningless where it is not known
    codes: IntArray
    classes: NDArray[Any]

    @property
    def known(self) -> BoolArray:
        return self.codes != UNLABELED

    @property
    def is_regression(self) -> bool:
        return len(self.classes) == 0

    def count(self, rows: BoolArray) -> IntArray:
        """How many of these known rows each class has."""
        return np.bincount(self.codes[rows], minlength=max(1, len(self.classes)))


def read_problem(X: Any, y: Any, unlabeled: Any, is_regression: bool) -> Problem:
    check_order(X, y)
    if is_regression:
        y = read_targets(y, unlabeled)
        codes, classes = np.where(np.isnan(y), UNLABELED, 0), np.array([])
    else:
        labels = read_labels(y, unlabeled)
        y, codes, classes = labels.classes[labels.codes], labels.codes, labels.classes
    X = as_rows(X)
    check_lengths(X.shape[0], len(y))
    return Problem(X, y, codes, classes)
