import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from scipy import sparse

from sslbook import LabeledKFold

NAN = np.nan


def held_out(y, *args, **kwargs):
    X = sparse.csr_array((len(y), 1))
    return [test.tolist() for _, test in LabeledKFold(*args, **kwargs).split(X, y)]


@settings(derandomize=True, database=None, deadline=None, max_examples=50)
@given(st.lists(st.integers(1, 9), min_size=3, max_size=5), st.integers(2, 5))
def test_folds_share_out_each_class_and_train_on_all_the_rest(sizes, n_splits):
    codes = np.random.default_rng(0).permutation(np.repeat(range(len(sizes)), sizes))
    y = np.where(codes == 0, NAN, codes)
    testable = np.flatnonzero((codes > 0) & (np.array(sizes)[codes] > 1))
    assume(len(testable) >= n_splits)
    folds = list(LabeledKFold(n_splits).split(codes, y))
    assert len(folds) == LabeledKFold(n_splits).get_n_splits() == n_splits
    assert_array_equal(np.sort(np.concatenate([test for _, test in folds])), testable)
    for train, test in folds:
        assert sorted([*train, *test]) == list(range(len(y)))
        assert set(codes[train]) == set(codes)
    counts = np.array([np.bincount(codes[t], minlength=len(sizes)) for _, t in folds])
    assert np.ptp(counts, axis=0).max() <= 1
    assert np.ptp(counts.sum(axis=1)) <= 1


def test_every_way_to_write_no_label_gives_the_same_folds():
    expected = held_out([0, 1, NAN] * 6, 3)
    assert held_out([0, 1, -1] * 6, 3) == expected
    assert held_out([-1, 1, 0] * 6, 3, unlabeled=0) == expected
    assert held_out(pd.Series(["a", "b", ""] * 6, range(18, 0, -1)), 3) == expected


def test_the_seed_decides_the_folds():
    y = [0, 1] * 10
    assert held_out(y, random_state=1) == held_out(y, random_state=1) != held_out(y)


@pytest.mark.parametrize(
    ("y", "options"),
    [
        (np.array([0.5, NAN, -1, 2, 3]), {}),
        ([0.5, None, -1, 2, 3], {}),
        (pd.Series([0.5, None, -1, 2, 3], dtype="Float64"), {}),
        ([151, NAN, -1, 75, 206], {"stratify": False}),
    ],
    ids=["array", "list", "nullable", "whole numbers"],
)
def test_in_regression_every_known_target_is_held_out_once(y, options):
    assert sorted(np.concatenate(held_out(y, 2, **options))) == [0, 2, 3, 4]


def test_unusable_arguments():
    with pytest.raises(ValueError, match="n_splits"):
        LabeledKFold(1)
    with pytest.raises(ValueError, match=r"3 folds need .* y has 2"):
        held_out([0, 0, 1, NAN], 3)
    with pytest.raises(ValueError, match="inconsistent numbers"):
        list(LabeledKFold(2).split(np.zeros(5), [0, 0, 1, 1]))


def test_prices_and_unstratified_names_are_all_held_out():
    assert sorted(np.concatenate(held_out(np.arange(50) ** 2))) == list(range(50))
    folds = held_out(["a", "a", None, "b"], 3, stratify=False)
    assert sorted(folds) == [[0], [1], [3]]
