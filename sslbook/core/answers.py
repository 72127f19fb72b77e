"""Reading a crowd's answers: a table with a column for each labeler."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from sslbook.core.arrays import IntArray, Matrix
from sslbook.core.features import check_lengths, check_order
from sslbook.core.labels import (
    UNLABELED,
    as_column,
    choose_marker,
    find_classes,
    has_label,
)

PIVOT = "If each line is one answer, use DataFrame.pivot to give each labeler a column."


def read_answers(
    answers: Any, y: Any, unlabeled: Any
) -> tuple[NDArray[Any], Matrix, IntArray]:
    """The classes, the answers in one-hot form, and the codes of y."""
    check_order(answers, y, "answers and y")
    table = _as_table(answers)
    (n, n_labelers), cells = table.shape, pd.Series(table.ravel())
    _check_one_column_a_labeler(pd.factorize(cells)[0].reshape(table.shape))
    given = has_label(cells, choose_marker(cells) if unlabeled is None else unlabeled)
    if not given.any():
        raise ValueError("answers holds no answer, only gaps.")
    gold = as_column(np.full(n, np.nan) if y is None else y)
    check_lengths(n, len(gold))
    # The answers alone decide whether −1 is a class, however y marks its gaps.
    if unlabeled is None and has_label(cells[given], -1).all():
        unlabeled = -1
    is_gold = has_label(gold, unlabeled)
    parts = [cells[given], gold[is_gold]] if is_gold.any() else [cells[given]]
    classes, codes = find_classes(pd.concat(parts))
    (i, j), size = np.nonzero(given.reshape(table.shape)), len(classes)
    known = np.full(n, UNLABELED)
    known[is_gold] = codes[len(i) :]
    entries = np.ones(len(i)), (i, size * j + codes[: len(i)])
    return classes, sparse.csr_array(entries, (n, size * n_labelers)), known


def _as_table(answers: Any) -> NDArray[Any]:
    if sparse.issparse(answers):
        raise ValueError(
            "A sparse matrix cannot tell class 0 from no answer. Pass a dense table "
            "with NaN in the gaps."
        )
    if np.ma.is_masked(answers):
        answers = answers.tolist()  # with None under the mask
    if isinstance(answers, pd.DataFrame):
        answers = answers.astype(object)
    if isinstance(answers, list | tuple):
        answers = [row.tolist() if np.ma.is_masked(row) else row for row in answers]
    table = np.asarray(answers, None if isinstance(answers, np.ndarray) else object)
    if table.ndim != 2:
        raise ValueError("answers must be a table, with a column for each labeler.")
    return table


def _check_one_column_a_labeler(codes: IntArray) -> None:
    """Refuse names of rows or of labelers, which would each be taken for a class."""
    used = [np.unique(column[column >= 0]) for column in codes.T]
    n_users = np.bincount(np.concatenate(used))
    for position, answers in enumerate(used if len(used) > 1 else []):
        if (own := np.sum(n_users[answers] == 1)) >= max(10, len(answers) / 2):
            raise ValueError(
                f"Column {position} of answers has {own:,} values that no other has, "
                f"like names of rows. Make them the index. {PIVOT}"
            )
    if keys := _key_columns(codes):
        raise ValueError(
            f"Columns {keys[0]} and {keys[1]} of answers seldom agree and pair up anew "
            f"on each line, like names of rows and of labelers. {PIVOT}"
        )


def _key_columns(codes: IntArray) -> tuple[int, int] | None:
    """Two columns that together name each line, as in a list of single answers.

    Labelers would agree, and so give the same pair of answers again and again.
    """
    n, width = codes.shape
    if n < 9 or not 3 <= width <= 6:
        return None
    pairs = {(a, b): codes[:, [a, b]] for a, b in combinations(range(width), 2)}
    # With many classes even a labeler and a spammer seldom repeat a pair, but then
    # two others agree, on more classes than a list has answers.
    for first, second in (pair.T for pair in pairs.values()):
        same = first == second
        if same.mean() > 0.4 and len(np.unique(first[same])) > 3:
            return None
    for columns, pair in pairs.items():
        both_repeat = all(len(np.unique(column)) <= n / 2 for column in pair.T)
        are_distinct = len(np.unique(pair, axis=0)) >= 0.9 * n
        if pair.min() >= 0 and both_repeat and are_distinct:
            return columns
    return None
