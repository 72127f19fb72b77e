"""Turn a fully labeled data set into a semi-supervised one."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from sslbook.core.arrays import BoolArray, IntArray
from sslbook.core.checks import check_count, check_fraction
from sslbook.core.labels import (
    UNLABELED,
    Labels,
    as_column,
    holds_quantities,
    read_labels,
    read_targets,
)


def hide_labels(
    y: Any,
    n_labeled: int,
    random_state: int = 0,
    *,
    stratify: bool = True,
    unlabeled: Any = None,
) -> Any:
    """A copy of y, as an array, with NaN in all but ``n_labeled`` random rows.

    Every class keeps at least one label, and beyond that its share of y. With
    ``stratify=False`` every row has the same chance, so a class may get no label.
    Quantities are always drawn that way; whole numbers that repeat a lot, such as
    ratings, look like classes and need ``stratify=False``.

    With one seed, a larger ``n_labeled`` keeps the rows of a smaller one and adds more.
    ``unlabeled`` is a value of y that already means "no label", beside NaN.
    """
    rng, column = np.random.default_rng(random_state), as_column(y)
    if holds_quantities(column, unlabeled):
        targets = read_targets(column, unlabeled)
        kept = choose_at_random(~np.isnan(targets), n_labeled, rng)
        return np.where(kept, targets, np.nan)
    labels = read_labels(column, unlabeled)
    if stratify:
        kept = choose_labeled(labels.codes, n_labeled, rng)
        _warn_if_counts(labels, n_labeled)
    else:
        kept = choose_at_random(labels.labeled, n_labeled, rng)
    hidden = pd.Series(labels.classes[labels.codes]).where(kept).to_numpy(copy=True)
    if isinstance(column.dtype, pd.CategoricalDtype) and holds_quantities(hidden):
        return pd.Categorical(hidden)  # only its type says that these are classes
    return hidden


def _warn_if_counts(labels: Labels, n_labeled: int) -> None:
    """A label for each value of a count would favour its long tail."""
    sizes = np.bincount(labels.codes[labels.labeled])
    n_too_rare = np.sum(sizes * n_labeled < sizes.sum() / 2)
    if labels.classes.dtype.kind in "iuf" and n_too_rare > max(5, len(sizes) / 3):
        warnings.warn(
            f"y is taken for {len(sizes)} classes, and the rarest get far more than "
            "their share of the labels. If it is a quantity, pass stratify=False.",
            stacklevel=3,
        )


def draw_constraints(
    y: Any, n_pairs: int, noise: float = 0.0, random_state: int = 0
) -> dict[str, IntArray]:
    """Random pairs of rows, as ``must_link`` if they share a class, or ``cannot_link``.

    A share ``noise`` of them is wrong. With one seed, more pairs include the fewer.
    """
    check_count("n_pairs", n_pairs, minimum=0)
    check_fraction("noise", noise)
    y, draws = np.asarray(y), np.random.default_rng(random_state).random((n_pairs, 3))
    i = (draws[:, 0] * len(y)).astype(np.intp)
    j = (i + 1 + (draws[:, 1] * (len(y) - 1)).astype(np.intp)) % len(y)
    pairs, together = np.column_stack([i, j]), (y[i] == y[j]) != (draws[:, 2] < noise)
    return {"must_link": pairs[together], "cannot_link": pairs[~together]}


def choose_at_random(
    known: BoolArray, n_labeled: int, rng: np.random.Generator
) -> BoolArray:
    """A mask of ``n_labeled`` of the known rows, each as likely as any other."""
    check_count("n_labeled", n_labeled)
    rows = rng.permutation(np.flatnonzero(known))
    if n_labeled > len(rows):
        raise ValueError(
            f"n_labeled must be at most {len(rows)}, the labels there are to choose "
            f"from, not {n_labeled}."
        )
    return np.isin(np.arange(len(known)), rows[:n_labeled])


def choose_labeled(
    codes: IntArray, n_labeled: int, rng: np.random.Generator
) -> BoolArray:
    """A mask of ``n_labeled`` labeled rows, in proportion to the classes."""
    check_count("n_labeled", n_labeled)
    rows = rng.permutation(np.flatnonzero(codes != UNLABELED))
    sizes = np.bincount(codes[rows])
    if not len(sizes) <= n_labeled <= len(rows):
        raise ValueError(
            f"n_labeled must be between {len(sizes)}, one for each class, and "
            f"{len(rows)}, the labels there are to choose from, not {n_labeled}. "
            "For fewer, or if y holds quantities, pass stratify=False."
        )
    # Seats by Sainte-Laguë's rule, after one for each class.
    rank = pd.Series(rows).groupby(codes[rows]).cumcount().to_numpy()
    turn = np.where(rank == 0, 0, (rank + 0.5) / sizes[codes[rows]])
    chosen = np.zeros(len(codes), dtype=bool)
    chosen[rows[np.argsort(turn, kind="stable")[:n_labeled]]] = True
    return chosen
