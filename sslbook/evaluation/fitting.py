"""Fit anyone's estimator to a split, and read its answers in the user's own names."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, RegressorMixin, clone
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.pipeline import Pipeline
from sklearn.utils import Tags, get_tags
from sklearn.utils.metaestimators import available_if

from sslbook.core.arrays import FloatArray, IntArray, Matrix, take_rows
from sslbook.core.base import Estimator
from sslbook.core.labels import safe_names
from sslbook.core.scores import scores_per_class
from sslbook.evaluation.problem import Problem, Split


@dataclass(eq=False)
class Fitted:
    """A fitted model as a scorer sees it. Its other attributes show through."""

    model: Any
    X: Matrix  # the rows to score
    nodes: IntArray | None  # their places in ``transduction_``, if it answers for them

    def __getattr__(self, name: str) -> Any:
        if name == "model" or hasattr(type(self), name):
            raise AttributeError(name)
        return getattr(self.model, name)

    def predict(self, X: Matrix) -> NDArray[Any]:
        if X is self.X and self.nodes is not None:
            return self.model.transduction_[self.nodes]
        return self.model.predict(X)


class FittedRegressor(Fitted):
    score = RegressorMixin.score

    def __sklearn_tags__(self) -> Tags:
        return get_tags(DummyRegressor())


@dataclass(eq=False)
class FittedClassifier(Fitted):
    """Has every class of y, even one that the fit had no label of."""

    classes_: NDArray[Any]
    names: NDArray[Any]  # what the model calls them

    score = ClassifierMixin.score

    def __sklearn_tags__(self) -> Tags:
        return get_tags(DummyClassifier())

    def predict(self, X: Matrix) -> NDArray[Any]:
        return self.classes_[self._codes(super().predict(X))]

    @available_if(lambda self: hasattr(self.model, "predict_proba"))
    def predict_proba(self, X: Matrix) -> FloatArray:
        on_nodes = X is self.X and self.nodes is not None
        if on_nodes and hasattr(self.model, "label_distributions_"):
            return self._all_columns(self.model.label_distributions_[self.nodes], 0)
        return self._all_columns(self.model.predict_proba(X), 0)

    @available_if(lambda self: hasattr(self.model, "predict_log_proba"))
    def predict_log_proba(self, X: Matrix) -> FloatArray:
        return self._all_columns(self.model.predict_log_proba(X), -np.inf)

    @available_if(lambda self: hasattr(self.model, "decision_function"))
    def decision_function(self, X: Matrix) -> FloatArray:
        f = self.model.decision_function(X)
        if len(self.model.classes_) == len(self.classes_):
            return f
        F = scores_per_class(f)[:, -len(self.model.classes_) :]
        F = self._all_columns(F, F.min() - 1)
        return F[:, 1] - F[:, 0] if len(self.classes_) == 2 else F

    def _all_columns(self, scores: FloatArray, missing: float) -> FloatArray:
        result = np.full((len(scores), len(self.classes_)), missing, dtype=float)
        result[:, self._codes(self.model.classes_)] = scores
        return result

    def _codes(self, answers: NDArray[Any]) -> IntArray:
        codes = pd.Index(self.names).get_indexer(np.ravel(answers))
        if np.any(codes < 0):
            raise ValueError(f"{self.model!r} predicts values that are no class of y.")
        return codes


class Guess(DummyClassifier):
    """Always the commonest class, with the class shares as its probabilities."""

    def decision_function(self, X: Matrix) -> FloatArray:
        P = self.predict_proba(X)
        return P[:, 1] - P[:, 0] if P.shape[1] == 2 else P


def fit_split(method: Any, problem: Problem, split: Split) -> Fitted:
    """Fit a copy of the method, with unlabeled rows marked in the way that it needs."""
    train, labeled, scored = split
    if not problem.is_regression and np.count_nonzero(problem.count(labeled)) == 1:
        method = Guess()  # all that any classifier could learn from one class
    model, core = clone(method), _final_estimator(method)
    names = safe_names(problem.classes)
    y = problem.y if problem.is_regression else names[problem.codes]
    if isinstance(core, Estimator):
        y = pd.Series(y).where(labeled)
        y = y.array if isinstance(names, pd.Categorical) else y.to_numpy()
    elif _descends_from(core, "sklearn.semi_supervised"):
        names, y = np.arange(len(names)), np.where(labeled, problem.codes, -1)
    else:
        train, y = labeled, np.asarray(y)
    rows, test = np.flatnonzero(train), np.flatnonzero(scored)
    model.fit(_features(model, problem.X, rows, rows), y[rows])
    X = _features(model, problem.X, test, rows)
    nodes = test if isinstance(model, Estimator) and train.all() else None
    if problem.is_regression:
        return FittedRegressor(model, X, nodes)
    return FittedClassifier(model, X, nodes, problem.classes, np.asarray(names))


def fit_guess(problem: Problem, split: Split) -> Fitted:
    """The commonest class or the mean, of all the labels that y has."""
    guess = DummyRegressor() if problem.is_regression else Guess()
    return fit_split(guess, problem, split._replace(labeled=problem.known))


def is_supervised(method: Any) -> bool:
    core = _final_estimator(method)
    if isinstance(core, Estimator):
        ignores_pool = getattr(core, "unlabeled_weight", None) == 0
        return ignores_pool or _descends_from(core, "sslbook.supervised")
    return not _descends_from(core, "sklearn.semi_supervised")


def _final_estimator(method: Any) -> Any:
    if isinstance(method, Pipeline):
        return _final_estimator(method[-1])
    if _descends_from(method, "sklearn.model_selection"):
        return _final_estimator(method.estimator)
    return method


def _descends_from(method: Any, package: str) -> bool:
    return any(kind.__module__.startswith(package) for kind in type(method).__mro__)


def _features(model: Any, X: Matrix, rows: IntArray, training_rows: IntArray) -> Matrix:
    """Those rows of X; of a graph or a kernel, only their links to training rows."""
    part = take_rows(X, rows)
    if get_tags(model).input_tags.pairwise:
        return take_rows(part.T, training_rows).T
    return part
