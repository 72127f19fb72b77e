"""What a model says of each labeled row when it cannot see that row's label."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.base import clone, is_regressor

from sslbook.core.checks import check_count
from sslbook.evaluation.fitting import fit_split
from sslbook.evaluation.problem import Problem, Split, read_problem
from sslbook.evaluation.splits import fold_splits, hiding


def held_out(
    model: Any,
    X: Any,
    y: Any,
    *,
    n_splits: int = 10,
    random_state: int = 0,
    n_jobs: int | None = None,
    unlabeled: Any = None,
) -> pd.DataFrame | pd.Series:
    """Cross-validated probabilities, or predictions, for each labeled row.

    Use them for a confusion matrix, or to choose a threshold. Each fold's labels
    are hidden in turn, and a semi-supervised model sees all the rows in every fit.
    The folds are those on which :func:`compare` measures accuracy.

    Every fold's fit has every class. A class's only label is hidden in a fit of its
    own, which cannot know that class: the row gets probability 0 for it, and so
    counts as a mistake. A warning names such classes.

    Parameters
    ----------
    model : classifier or regressor
        Any that :func:`compare` takes. It is copied, and stays as it is.
    X : array, DataFrame or sparse matrix
        The rows.
    y : array
        Their classes or targets, with NaN where there is none.
    n_splits : int
        The number of folds, if there are that many labels.
    random_state : int
        The seed of the folds.
    n_jobs : int, optional
        Parallel workers, as in joblib; −1 uses every core.
    unlabeled : optional
        A value of y that means "no label", beside NaN.

    Returns
    -------
    DataFrame or Series
        A column of probabilities for each class; ``idxmax(axis=1)`` gives the
        likeliest. For a regressor, or a model without ``predict_proba``, a Series
        of predictions. The index is that of the labeled rows in y or X, if either
        is from pandas, and otherwise their positions.
    """
    problem = read_problem(X, y, unlabeled, is_regressor(clone(model)))
    check_count("n_splits", n_splits, minimum=2)
    splits = list(fold_splits(problem, n_splits, True, random_state).values())
    in_a_fold = np.any([split.scored for split in splits], axis=0)
    if (lone := np.flatnonzero(problem.known & ~in_a_fold)).size:
        warnings.warn(
            f"The classes {problem.y[lone].tolist()} have one label each, so they "
            "cannot be predicted while it is held out. Label more rows of them.",
            stacklevel=2,
        )
        splits += [hiding(problem, row) for row in lone]
    parts = Parallel(n_jobs)(delayed(_answers)(model, problem, s) for s in splits)
    if isinstance(parts[0], pd.Series):  # a fit to one class always has probabilities
        parts = [p if p.ndim == 1 else p.idxmax(axis=1) for p in parts]
    result = pd.concat(parts).sort_index()
    for table in (y, X):
        if isinstance(table, pd.Series | pd.DataFrame):
            return result.set_axis(table.index[problem.known])
    return result


def _answers(model: Any, problem: Problem, split: Split) -> pd.DataFrame | pd.Series:
    fitted, rows = fit_split(model, problem, split), np.flatnonzero(split.scored)
    if not problem.is_regression and hasattr(fitted, "predict_proba"):
        return pd.DataFrame(fitted.predict_proba(fitted.X), rows, problem.classes)
    return pd.Series(fitted.predict(fitted.X), rows)
