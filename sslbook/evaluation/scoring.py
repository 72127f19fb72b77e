"""A scikit-learn scorer, with what ``compare`` must know to average and print it."""

import warnings
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from inspect import signature
from typing import Any

import numpy as np
from sklearn.metrics import get_scorer

from sslbook.core.arrays import IntArray
from sslbook.evaluation.problem import Problem, Split

# Metrics by their function's name, without "_score". The first two lie in [0, 1].
PERCENTS = {"accuracy", "balanced_accuracy", "top_k_accuracy"}
PERCENTS |= {"f1", "fbeta", "jaccard", "precision", "recall"}
AREAS = {"roc_auc", "average_precision"}
ROW_MEANS = {"accuracy", "neg_mean_absolute_error", "neg_mean_squared_error"}
SPELLINGS = {"r2": "R²", "f1": "F1", "roc": "ROC", "auc": "AUC", "neg": "negative"}
ROWS_IN_A_FOLD = 10  # R² divides by the variance of the rows that it scores


@dataclass(frozen=True)
class Scorer:
    """``function(model, X, y)`` gives the score, and higher is better."""

    function: Callable[..., float]
    name: str
    metric: str
    positive: Any = None  # the class that it is about, if it is about one
    needs: tuple[str, ...] = ()  # any one of these methods, if not ``predict``

    @property
    def title(self) -> str:
        words = " ".join(SPELLINGS.get(word, word) for word in self.name.split("_"))
        about = (
            "" if self.positive is None else f" of class {class_text(self.positive)}"
        )
        return words.strip() + about

    @property
    def in_percent(self) -> bool:
        return self.metric in PERCENTS

    @property
    def is_share(self) -> bool:
        return self.metric in PERCENTS | AREAS

    def most_folds(self, problem: Problem) -> int:
        """More folds than this would be too small for the score to mean the same."""
        counts = problem.count(problem.known)
        if self.metric in ROW_MEANS:
            return int(counts.sum())
        if problem.is_regression:
            return int(counts.sum()) // ROWS_IN_A_FOLD
        return int(min(counts[counts > 1], default=2))

    def n_deciding(self, n_scored: IntArray, problem: Problem) -> int:
        """Of these rows by class, the n such that one mistake can cost about 1 / n."""
        if self.positive is not None:
            return int(n_scored[problem.classes.tolist().index(self.positive)])
        if self.metric in ("accuracy", "top_k_accuracy"):
            return int(n_scored.sum())
        return int(np.count_nonzero(n_scored) * n_scored[n_scored > 0].min())

    def check_splits(self, problem: Problem, splits: list[Split]) -> None:
        """Refuse a split with no score, and warn of one that leaves out a class."""
        if self.metric in ROW_MEANS:
            return
        remedy = (
            "Label more rows of every kind, or score more: a lower n_labeled or "
            "n_splits, a higher test_size, or stratify=True."
        )
        if any(len(set(problem.y[split.scored])) < 2 for split in splits):
            kind = "value" if problem.is_regression else "class"
            raise ValueError(
                f"{self.name} is undefined on a split that scores only one {kind}. "
                f"{remedy}"
            )
        fewest = np.min([problem.count(split.scored) for split in splits], axis=0)
        if not fewest.all():
            message = (
                f"Some splits have no row of {problem.classes[fewest == 0].tolist()} "
                f"to score, so {self.name} cannot cover every class. {remedy}"
            )
            if self.needs:
                raise ValueError(message)
            warnings.warn(message, stacklevel=3)

    def check_method(self, name: str, fitted: Any) -> None:
        if self.needs and not any(hasattr(fitted, method) for method in self.needs):
            raise ValueError(
                f"{self.name} needs {' or '.join(self.needs)}, which {name} does not "
                "have. Leave that method out, or choose another scoring."
            )


ACCURACY = Scorer(get_scorer("accuracy"), "accuracy", "accuracy")


def read_scorer(scoring: Any, problem: Problem) -> Scorer:
    if scoring is None:
        scoring = "r2" if problem.is_regression else "accuracy"
    function = get_scorer(scoring) if isinstance(scoring, str) else scoring
    if not callable(function) or _is_metric(function):
        raise ValueError(
            "scoring must be one scorer: a name such as 'f1', make_scorer(metric), "
            f"or a function of (model, X, y). It is {scoring!r}."
        )
    if not hasattr(
        function, "_score_func"
    ):  # not from make_scorer, so nothing is known
        return Scorer(function, _name_of(function), "")
    metric = ("neg_" if function._sign < 0 else "") + _name_of(function._score_func)
    if (positive := _positive_class(function, problem.classes.tolist())) is not None:
        function = copy(function)
        function._kwargs = function._kwargs | {"pos_label": positive}
    methods = tuple(np.atleast_1d(function._response_method).tolist())
    name = scoring if isinstance(scoring, str) else metric
    return Scorer(
        function, name, metric, positive, () if "predict" in methods else methods
    )


def class_text(name: Any) -> str:
    """A NaN in y turns the class 1 into 1.0, which is not how the user wrote it."""
    return f"{name:.0f}" if isinstance(name, float) else str(name)


def _positive_class(scorer: Any, classes: list[Any]) -> Any:
    """The one named; else 1, as in scikit-learn; else the class that sorts last."""
    setting = signature(scorer._score_func).parameters.get("pos_label")
    is_average = scorer._kwargs.get("average", "binary") != "binary"
    if setting is None or is_average or len(classes) != 2:
        return None
    if (named := scorer._kwargs.get("pos_label")) is not None:
        return named
    is_class = setting.default in classes
    return classes[classes.index(setting.default) if is_class else -1]


def _is_metric(function: Any) -> bool:
    return next(iter(signature(function).parameters), None) == "y_true"


def _name_of(function: Any) -> str:
    name = getattr(function, "__name__", "")
    return name.removesuffix("_score") if name.isidentifier() else "score"
