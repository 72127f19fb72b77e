"""Cross-validation when most rows have no label."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.model_selection import BaseCrossValidator
from sklearn.utils import check_consistent_length

from sslbook.core.arrays import IntArray
from sslbook.core.checks import check_count
from sslbook.core.features import check_order
from sslbook.core.labels import (
    as_column,
    has_classmate,
    holds_quantities,
    labeled_rows,
    read_labels,
)


class LabeledKFold(BaseCrossValidator):
    """Split the labeled rows into folds; every training set keeps all the others.

    Pass it as ``cv`` to ``cross_val_score`` or ``GridSearchCV``. Each class is
    spread evenly over the folds. A class's only labeled row is never held out,
    because no method could predict it.

    Parameters
    ----------
    n_splits : int
        The number of folds.
    stratify : bool
        With False, any labeled row may fall in any fold, as quantities always do.
        Set it for regression on a few whole numbers, which look like classes.
        Only missing values and ``unlabeled`` then mean "no label".
    random_state : int
        The seed of the shuffle.
    unlabeled : optional
        A value of y that means "no label", beside NaN.
    """

    def __init__(
        self,
        n_splits: int = 5,
        *,
        stratify: bool = True,
        random_state: int = 0,
        unlabeled: Any = None,
    ) -> None:
        check_count("n_splits", n_splits, minimum=2)
        self.n_splits = n_splits
        self.stratify = stratify
        self.random_state = random_state
        self.unlabeled = unlabeled

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """The number of folds."""
        return self.n_splits

    def split(
        self, X: Any, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[IntArray, IntArray]]:
        """Yield the positions of the training and the test rows of each fold."""
        check_consistent_length(X, y)
        check_order(X, y)
        rows = self._testable_rows(y)
        if len(rows) < self.n_splits:
            raise ValueError(
                f"{self.n_splits} folds need as many labeled rows to hold out, and y "
                f"has {len(rows)} (a class's only label is never held out). Use fewer "
                "folds or more labels."
            )
        for fold in range(self.n_splits):
            test = np.sort(rows[fold :: self.n_splits])
            yield np.delete(np.arange(len(y)), test), test

    def _testable_rows(self, y: Any) -> IntArray:
        """Shuffled and then grouped by class, ready to be dealt out like cards."""
        rng = np.random.default_rng(self.random_state)
        if not self.stratify or holds_quantities(y, self.unlabeled):
            labeled = labeled_rows(as_column(y), self.unlabeled)
            return rng.permutation(np.flatnonzero(labeled))
        labels = read_labels(y, self.unlabeled)
        rows = rng.permutation(np.flatnonzero(labels.labeled))
        rows = rows[has_classmate(labels.codes[rows])]
        return rows[np.argsort(labels.codes[rows], kind="stable")]
