"""The estimator base: reads X and y once, so that methods see only clean arrays."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Self, TypeVar, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils import Tags, get_tags
from sklearn.utils.validation import check_is_fitted, validate_data

from sslbook.core.arrays import FloatArray, IntArray, Matrix, take_rows
from sslbook.core.features import check_lengths, check_order, read_matrix
from sslbook.core.labels import (
    UNLABELED,
    as_column,
    labeled_rows,
    read_labels,
    read_targets,
)
from sslbook.core.scores import scores_per_class, signs_of
from sslbook.core.wild import find_limits

Fit = TypeVar("Fit", bound=Callable[..., Any])


def all_or_nothing(fit: Fit) -> Fit:
    """A fit that is refused or interrupted leaves the model as it was."""

    @wraps(fit)
    def guarded(self: Any, *arguments: Any, **options: Any) -> Any:
        before = vars(self).copy()
        try:
            return fit(self, *arguments, **options)
        except BaseException:
            self.__dict__ = before
            raise

    return cast(Fit, guarded)


class Estimator(BaseEstimator):
    """What classifiers and regressors share: checks of X, and sparse support."""

    unlabeled: Any

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "transduction_")

    def _check_settings(self) -> None:
        """Raise a ValueError that names any setting that is out of range."""

    def _check_n_labeled(self, n_labeled: int) -> None:
        """Raise a ValueError if that many labeled rows would not fit in memory."""

    def _read_features(self, X: Any, *, reset: bool) -> Matrix:
        # Of a table, wrong column names explain more than the gaps that they cause.
        matrix = None if isinstance(X, pd.DataFrame) else read_matrix(X)
        validate_data(self, X, reset=reset, skip_check_array=True)  # names and count
        matrix = read_matrix(X) if matrix is None else matrix
        if get_tags(self).input_tags.pairwise:
            return matrix
        if reset:
            self._limits = find_limits(matrix)
        return self._limits.apply_and_warn(matrix)

    def _read_training_features(self, X: Any, n_labels: int) -> Matrix:
        X = self._read_features(X, reset=True)
        check_lengths(X.shape[0], n_labels)
        return X

    def _read_new_features(self, X: Any) -> Matrix:
        check_is_fitted(self)
        return self._read_features(X, reset=False)


class Classifier(ClassifierMixin, Estimator):
    """Base of every classifier. A subclass writes ``_fit`` and ``_scores``.

    Attributes
    ----------
    classes_ : array of shape (n_classes,)
        The classes, sorted.
    transduction_ : array of shape (n,)
        A label for every training row. Labeled rows keep theirs.
    n_iter_ : int
        Steps that the solver took; 1 for a method in closed form.
    """

    @all_or_nothing
    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the rows of X. Write NaN in y where a row has no label."""
        self._check_settings()
        check_order(X, y)
        labels = read_labels(y, self.unlabeled)
        X = self._read_training_features(X, len(labels.codes))
        self.classes_, self.unlabeled_marker_ = labels.classes, labels.marker
        self.n_iter_ = 1
        self._fit(X, labels.codes)
        self.transduction_ = self.classes_[self._transduce(X, labels.codes)]
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The class of each row of X. A tie goes to the class that sorts first."""
        scores = self._scores(self._read_new_features(X))
        return self.classes_[scores.argmax(axis=1)]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy on the labeled rows of y, which are recognized as in ``fit``."""
        check_order(X, y)
        predicted, column = self.predict(X), as_column(y)
        check_lengths(len(predicted), len(column))
        labeled = labeled_rows(column, self.unlabeled_marker_)
        truth = column[labeled].infer_objects().to_numpy()
        weights = None if sample_weight is None else np.asarray(sample_weight)[labeled]
        return float(accuracy_score(truth, predicted[labeled], sample_weight=weights))

    def _fit(self, X: Matrix, codes: IntArray) -> None:
        raise NotImplementedError

    def _scores(self, X: Matrix) -> FloatArray:
        """One column a class; the highest wins."""
        raise NotImplementedError

    def _transduce(self, X: Matrix, codes: IntArray) -> IntArray:
        """The codes of the training rows, with a prediction in every gap."""
        codes = codes.copy()
        if (pool := np.flatnonzero(codes == UNLABELED)).size:
            codes[pool] = self._scores(take_rows(X, pool)).argmax(axis=1)
        return codes


class ProbabilisticClassifier(Classifier):
    """A classifier whose scores are probabilities."""

    def predict_proba(self, X: Any) -> FloatArray:
        """The probability of each class (columns) for each row of X."""
        return self._scores(self._read_new_features(X))


class MarginClassifier(Classifier):
    """A classifier whose scores are real values f, fitted to targets of ±1."""

    def decision_function(self, X: Any) -> FloatArray:
        """f(x): one column a class or, with two classes, that of ``classes_[1]``."""
        f = self._decision(self._read_new_features(X))
        return f[:, 0] if f.shape[1] == 1 else f

    def _scores(self, X: Matrix) -> FloatArray:
        return scores_per_class(self._decision(X))

    def _signs(self, codes: IntArray) -> FloatArray:
        return signs_of(codes, len(self.classes_))

    def _decision(self, X: Matrix) -> FloatArray:
        """f(x), with the columns of ``_signs``."""
        raise NotImplementedError


class Regressor(RegressorMixin, Estimator):
    """Base of every regressor. A subclass writes ``_fit`` and ``_predict``."""

    @all_or_nothing
    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the rows of X. Write NaN in y where a row has no target."""
        self._check_settings()
        check_order(X, y)
        targets = read_targets(y, self.unlabeled)
        X = self._read_training_features(X, len(targets))
        self.n_iter_ = 1
        self._fit(X, _within_limits(targets))
        if (pool := np.flatnonzero(np.isnan(targets))).size:
            targets[pool] = self._predict(X[pool])
        self.transduction_ = targets
        return self

    def predict(self, X: Any) -> FloatArray:
        """The predicted target of each row of X."""
        return self._predict(self._read_new_features(X))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R² on the labeled rows of y."""
        check_order(X, y)
        predicted, targets = self.predict(X), read_targets(y, self.unlabeled)
        check_lengths(len(predicted), len(targets))
        labeled = ~np.isnan(targets)
        weights = None if sample_weight is None else np.asarray(sample_weight)[labeled]
        return float(
            r2_score(targets[labeled], predicted[labeled], sample_weight=weights)
        )

    def _fit(self, X: Matrix, targets: FloatArray) -> None:
        raise NotImplementedError

    def _predict(self, X: Matrix) -> FloatArray:
        raise NotImplementedError


def _within_limits(targets: FloatArray) -> FloatArray:
    rows, tamed = np.flatnonzero(~np.isnan(targets)), targets.copy()
    known = targets[rows, None]
    limits = find_limits(known)
    tamed[rows] = limits.apply_and_warn(known, lambda row, _: f"y[{rows[row]}]")[:, 0]
    return tamed
