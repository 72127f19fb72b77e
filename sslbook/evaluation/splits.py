"""The splits on which ``compare`` runs every method."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from sslbook.core.labels import UNLABELED, has_classmate
from sslbook.datasets.splits import choose_at_random, choose_labeled
from sslbook.evaluation.folds import LabeledKFold
from sslbook.evaluation.problem import Problem, Split

Splits = dict[tuple[int, int], Split]  # by label count and number


def random_splits(
    problem: Problem,
    n_labeled: int | Sequence[int],
    n_splits: int,
    test_size: float,
    stratify: bool,
    random_state: int,
) -> Splits:
    counts = sorted(set(np.atleast_1d(n_labeled).tolist()))
    if not counts:
        raise ValueError("n_labeled is empty. Give at least one number of labels.")
    seeds = np.random.SeedSequence(random_state).spawn(n_splits)
    return {
        (count, number): _split(problem, count, test_size, stratify, seed)
        for count, (number, seed) in product(counts, enumerate(seeds))
    }


def fold_splits(
    problem: Problem, n_splits: int, stratify: bool, random_state: int
) -> Splits:
    codes, known = problem.codes, problem.known
    stratify = stratify and not problem.is_regression
    n_testable = has_classmate(codes[known]).sum() if stratify else known.sum()
    folds = LabeledKFold(
        max(2, min(n_splits, int(n_testable))),
        stratify=stratify,
        random_state=random_state,
        unlabeled=UNLABELED,
    )
    return {
        (int(known.sum()), number): hiding(problem, test)
        for number, (_, test) in enumerate(folds.split(codes, codes))
    }


def hiding(problem: Problem, rows: ArrayLike) -> Split:
    """These rows lose their labels, but stay among the unlabeled rows."""
    scored = np.isin(np.arange(len(problem.y)), rows)
    return Split(np.ones_like(scored), problem.known & ~scored, scored)


def _split(
    problem: Problem,
    n_labeled: int,
    test_size: float,
    stratify: bool,
    seed: np.random.SeedSequence,
) -> Split:
    rng, known = np.random.default_rng(seed), problem.known
    train = np.ones_like(known)
    if test_size:
        n_train = int((1 - test_size) * known.sum() + 1e-6)  # 19.999… means 20
        if n_train < max(1, len(problem.classes)):
            raise ValueError(f"test_size={test_size} leaves too few rows to train on.")
        train = choose_labeled(problem.codes, n_train, rng) | ~known
    if stratify and not problem.is_regression:
        codes = np.where(train, problem.codes, UNLABELED)
        labeled = choose_labeled(codes, n_labeled, rng)
    else:
        labeled = choose_at_random(train & known, n_labeled, rng)
    scored = ~train if test_size else known & ~labeled
    if not scored.any():
        raise ValueError(f"n_labeled={n_labeled} leaves no labeled row to score.")
    return Split(train, labeled, scored)
