"""Run methods × label counts × splits."""

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.base import clone, is_regressor
from tqdm.auto import tqdm

from sslbook.core.arrays import IntArray
from sslbook.core.checks import check_choice, check_count, check_fraction
from sslbook.evaluation.comparison import Comparison
from sslbook.evaluation.fitting import fit_guess, fit_split, is_supervised
from sslbook.evaluation.problem import Problem, Split, read_problem
from sslbook.evaluation.scoring import Scorer, read_scorer
from sslbook.evaluation.splits import Splits, fold_splits, random_splits


def compare(
    methods: Mapping[str, Any] | Sequence[Any],
    X: Any,
    y: Any,
    n_labeled: int | Sequence[int] | None = None,
    *,
    scoring: str | Callable[..., float] | None = None,
    baseline: str | None = None,
    n_splits: int = 10,
    test_size: float = 0.0,
    stratify: bool = True,
    random_state: int = 0,
    n_jobs: int | None = None,
    progress: bool = True,
    unlabeled: Any = None,
) -> Comparison:
    """Hide most labels, and measure how well each method recovers them.

    Every method sees the same splits. Within a split, a larger set of labels
    contains the smaller ones.

    Parameters
    ----------
    methods : dict of name to estimator, or list of estimators
        All classifiers, or all regressors.
        This library's and those of ``sklearn.semi_supervised``, alone or inside a
        pipeline or a grid search, are fitted to all the rows. Any other estimator
        is taken to be supervised, and is fitted to the labeled rows.
    X : array, DataFrame or sparse matrix
        The rows.
    y : array
        Their true classes or targets. Rows without a label join the unlabeled rows
        of every split, and are never scored.
    n_labeled : int or list of int, optional
        How many labels to keep, over all classes. Leave it out when y has only the
        labels that you really have: they are then cross-validated, with each of
        ``n_splits`` folds hidden in turn.
    scoring : str or callable, optional
        Any scikit-learn scorer, such as ``"balanced_accuracy"``, ``"roc_auc"`` or
        ``make_scorer(f1_score, pos_label="spam")``. By default accuracy, or R².
    baseline : str, optional
        The method that gains are measured from. By default the first supervised one.
    n_splits : int
        How many random choices of those labels to average over.
    test_size : float
        With 0, score the rows whose labels were hidden (the transductive setting).
        Otherwise keep this share of the labeled rows out of training altogether,
        and score those (the inductive setting).
    stratify : bool
        Give every class a label, and beyond that its share of y. With False, and
        always for regressors, the labels are drawn at random. A class that a draw
        misses is never predicted, and its rows count as mistakes. If only one
        class is drawn, every method predicts that class.
    random_state : int
        The seed of the splits.
    n_jobs : int, optional
        Parallel workers, as in joblib; −1 uses every core.
    progress : bool
        Show a progress bar once the run has taken two seconds.
    unlabeled : optional
        A value of y that means "no label", beside NaN.

    Returns
    -------
    :class:`~sslbook.evaluation.Comparison`
    """
    named = _name_methods(methods)
    problem = read_problem(X, y, unlabeled, _are_regressors(named))
    scorer = read_scorer(scoring, problem)
    check_count("n_splits", n_splits, minimum=2)
    check_fraction("test_size", test_size)
    if baseline is None:
        baseline = next((name for name in named if is_supervised(named[name])), None)
    else:
        check_choice("baseline", baseline, list(named))
    if n_labeled is not None:
        splits = random_splits(
            problem, n_labeled, n_splits, test_size, stratify, random_state
        )
    elif test_size:
        raise ValueError("test_size needs n_labeled. Without it, folds are scored.")
    else:
        n_folds = min(n_splits, scorer.most_folds(problem))
        splits = fold_splits(problem, n_folds, stratify, random_state)
    scorer.check_splits(problem, list(splits.values()))
    guessing = _guessing(problem, splits, scorer)

    runs = list(product(named, splits))
    results = Parallel(n_jobs, return_as="generator")(
        delayed(_run)(name, named[name], problem, splits[key], scorer)
        for name, key in runs
    )
    if progress and not os.environ.get("TQDM_DISABLE"):  # its notebook bar ignores it
        results = tqdm(results, "compare", len(runs), leave=False, delay=2)
    scores, hits = zip(*results, strict=True)

    keys = [(name, *key) for name, key in runs]
    fits = pd.DataFrame(keys, columns=["method", "n_labeled", "split"])
    counts = np.array([problem.count(splits[key].scored) for _, key in runs])
    n_scored = scorer.n_deciding(counts.sum(axis=0), problem)
    recall = class_counts = None
    if not problem.is_regression:
        recall = _totals(hits, fits, problem) / _totals(counts, fits, problem)
        class_counts = pd.Series(problem.count(problem.known), problem.classes)
    return Comparison(
        fits.assign(**{scorer.name: scores}),
        baseline,
        n_scored / (len(named) * len(guessing)),
        cross_validated=n_labeled is None,
        scorer=scorer,
        guessing=guessing,
        recall=recall,
        class_counts=class_counts,
    )


def _name_methods(methods: Mapping[str, Any] | Sequence[Any]) -> dict[str, Any]:
    if not isinstance(methods, Mapping | list | tuple) or not methods:
        raise ValueError(
            "methods must be a dict or a list of at least one classifier or regressor."
        )
    if isinstance(methods, Mapping):
        return dict(methods)
    named: dict[str, Any] = {}
    for number, method in enumerate(methods, start=1):
        name = repr(method)  # two libraries' LabelSpreading() print alike
        named[f"{name} #{number}" if name in named else name] = method
    return named


def _are_regressors(named: dict[str, Any]) -> bool:
    kinds = {is_regressor(clone(method)): name for name, method in named.items()}
    if len(kinds) > 1:
        raise ValueError(
            f"{kinds[True]} is a regressor and {kinds[False]} is not. Compare "
            "classifiers, or regressors."
        )
    return True in kinds


def _run(
    name: str, method: Any, problem: Problem, split: Split, scorer: Scorer
) -> tuple[float, IntArray]:
    """The score of one fit, and how many rows of each class it got right."""
    fitted = fit_split(method, problem, split)
    scorer.check_method(name, fitted)
    truth = problem.y[split.scored]
    if not np.isfinite(score := scorer.function(fitted, fitted.X, truth)):
        raise ValueError(
            f"{scorer.name} is {score} for {name} on one of the splits, so it has no "
            "mean. Score more rows at a time, or choose another scoring."
        )
    right = split.scored.copy()
    right[split.scored] = fitted.predict(fitted.X) == truth
    return float(score), problem.count(right)


def _guessing(problem: Problem, splits: Splits, scorer: Scorer) -> pd.Series:
    """The mean score, by label count, of a guess that never looks at X."""
    scores = {}
    for key, split in splits.items():
        guess = fit_guess(problem, split)
        with warnings.catch_warnings(action="ignore"):  # such as of a precision of 0/0
            try:
                scores[key] = scorer.function(guess, guess.X, problem.y[split.scored])
            except AttributeError:  # a scorer that looks inside the model
                scores[key] = np.nan
    by_split = pd.Series(scores, dtype=float).unstack()
    return by_split.mean(axis=1, skipna=False).rename_axis("n_labeled")


def _totals(counts: Any, fits: pd.DataFrame, problem: Problem) -> pd.DataFrame:
    """Each fit's counts by class, added up over the splits."""
    table = pd.DataFrame(np.array(counts), columns=problem.classes)
    totals = table.groupby([fits["n_labeled"], fits["method"]], sort=False).sum()
    return totals.loc[fits["n_labeled"].unique()]
