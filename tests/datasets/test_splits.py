import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from sklearn.datasets import load_diabetes

from sslbook.core.labels import read_labels
from sslbook.datasets import hide_labels


@settings(derandomize=True, database=None, deadline=None, max_examples=40)
@given(st.lists(st.integers(1, 30), min_size=2, max_size=4), st.data())
def test_every_class_keeps_a_label_and_more_labels_only_add(sizes, data):
    y = np.repeat(range(len(sizes)), sizes)
    counts = sorted(data.draw(st.integers(len(sizes), len(y))) for _ in range(2))
    fewer, more = (hide_labels(y, count, random_state=3) for count in counts)
    kept = ~np.isnan(fewer)
    assert [kept.sum(), np.sum(more == y)] == counts
    assert set(fewer[kept]) == set(y)
    assert_array_equal(fewer[kept], y[kept])
    assert_array_equal(more[kept], y[kept])


@pytest.mark.parametrize(
    ("n_labeled", "expected"), [(3, [1, 1, 1]), (20, [14, 5, 1]), (40, [28, 10, 2])]
)
def test_classes_keep_their_shares(n_labeled, expected):
    y = hide_labels(np.repeat([0, 1, 2], [70, 25, 5]), n_labeled)
    assert [np.sum(y == value) for value in range(3)] == expected


@pytest.mark.parametrize("classes", [[-1, 1], ["cat", "dog"], [False, True]], ids=str)
@pytest.mark.parametrize("container", [list, np.array, pd.Series, pd.Categorical])
def test_the_result_reads_back_as_the_same_classes(classes, container):
    y = container(classes * 5)
    hidden = hide_labels(y, 4)
    labels = read_labels(hidden)
    assert (labels.classes.tolist(), labels.labeled.sum()) == (classes, 4)
    hidden[:] = hidden[0]
    assert list(y) == classes * 5


def test_rows_without_a_label_stay_so():
    for gap in (np.nan, -1):
        assert_array_equal(hide_labels([0, gap, 2, gap], 2), [0, np.nan, 2, np.nan])


def test_the_remedy_for_ambiguous_classes_works():
    y = [-1, 0, 0, 1]
    with pytest.raises(ValueError, match=r"pass unlabeled=np\.nan"):
        hide_labels(y, 3)
    assert read_labels(hide_labels(y, 3, unlabeled=np.nan)).classes.tolist() == [
        -1,
        0,
        1,
    ]


def test_a_seed_always_keeps_the_same_rows():
    y = np.arange(40) % 2
    assert np.flatnonzero(hide_labels(y, 4) == y).tolist() == [4, 11, 24, 27]
    assert np.flatnonzero(hide_labels(y, 4, 1) == y).tolist() != [4, 11, 24, 27]


@pytest.mark.parametrize("n_labeled", [0, 1, 7, 2.5])
def test_impossible_counts(n_labeled):
    with pytest.raises(ValueError, match="n_labeled must be"):
        hide_labels([0, 1] * 3, n_labeled)


def test_without_stratifying_every_row_has_the_same_chance():
    y = np.repeat([0, 1], [18, 2])
    kept = np.array(
        [hide_labels(y, 5, seed, stratify=False) == y for seed in range(400)]
    )
    assert_array_equal(kept.sum(axis=1), 5)
    assert np.abs(kept.mean(axis=0) - 0.25).max() < 0.08
    assert np.mean(~kept[:, 18:].any(axis=1)) == pytest.approx(21 / 38, abs=0.08)


@pytest.mark.parametrize(
    "y",
    [np.linspace(-1, 1, 50), np.arange(50) ** 2 - 1, load_diabetes().target],
    ids=["fractions", "whole numbers", "diabetes"],
)
def test_quantities_are_drawn_at_random(y):
    fewer, more = hide_labels(y, 5), hide_labels(y, 20)
    assert [np.sum(fewer == y), np.sum(fewer == more), np.sum(more == y)] == [5, 5, 20]
    assert np.isnan(fewer).sum() == len(y) - 5
    assert_array_equal(hide_labels(y, len(y)), y)


def test_numbers_that_were_declared_classes_stay_so():
    hidden = hide_labels(pd.Categorical(np.repeat(np.arange(30) ** 2, 2)), 30)
    assert len(read_labels(hidden).classes) == 30


def test_hiding_a_counts_labels_as_classes_is_pointed_out():
    visits = np.random.default_rng(0).geometric(0.15, 1000)
    with pytest.warns(UserWarning, match="pass stratify=False"):
        hide_labels(visits, 60)
