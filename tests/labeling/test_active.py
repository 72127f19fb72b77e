import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse

from sslbook import SVM, LogisticRegression
from sslbook.active import (
    NOISE,
    STRATEGIES,
    choose_rows,
    observe,
    simulate,
    variance_removed,
)
from sslbook.datasets import hide_labels, make_blobs

X, TRUTH = make_blobs(200, separation=3)
Y = hide_labels(np.where(TRUTH > 0, "yes", "no"), 6)


@settings(max_examples=20, derandomize=True)
@given(st.integers(0, 999))
def test_the_variance_is_that_of_a_gaussian_posterior(seed):
    rng = np.random.default_rng(seed)
    V, precision = (
        np.linalg.qr(rng.normal(size=(12, 4)))[0],
        np.diag(rng.uniform(0.1, 2, 4)),
    )
    C = np.linalg.inv(precision)
    after = [np.linalg.inv(precision + np.outer(v, v) / NOISE) for v in V]
    assert_allclose(observe(C, V[0]), after[0], atol=1e-9)
    assert_allclose(
        variance_removed(V, C), [np.trace(V @ (C - a) @ V.T) for a in after]
    )


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_it_asks_for_different_unlabeled_rows(strategy):
    rows = choose_rows(X, Y, 20, strategy)
    asked = simulate(X, hide_labels(TRUTH, 6), TRUTH, 20, strategy, batch=3)
    for chosen in (rows, asked):
        assert len(set(chosen)) == 20 and not any(isinstance(v, str) for v in Y[chosen])
    assert np.array_equal(choose_rows(sparse.csr_array(X), Y, 20, strategy), rows)


@pytest.mark.parametrize("model", [LogisticRegression(), SVM("linear")])
def test_uncertain_rows_are_near_the_boundary(model):
    rows = choose_rows(X, hide_labels(TRUTH, 100), 5, "uncertainty", model=model)
    assert np.abs(X[rows, 0]).max() < 0.8


def test_the_graph_visits_each_cluster_that_has_no_label():
    cluster = np.arange(300) % 6
    rows = np.random.default_rng(0).normal(20 * np.eye(6)[cluster])
    y = np.r_[0, 1, np.full(298, np.nan)]
    assert sorted(cluster[choose_rows(rows, y, 4)]) == [2, 3, 4, 5]


def test_asking_for_too_much():
    with pytest.raises(ValueError, match="195 rows were asked for, and 194 lack"):
        choose_rows(X, Y, 195)
    with pytest.raises(ValueError, match="strategy must be one of"):
        choose_rows(X, Y, 1, "best")


@pytest.mark.parametrize("y", [None, ["yes"] + [None] * 199])
def test_the_first_rows_can_be_chosen_without_labels(y):
    assert set(TRUTH[choose_rows(X, y, 4)]) == {-1, 1}
    with pytest.raises(ValueError, match="truth needs a class for every row"):
        simulate(X, y, Y, 3)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_the_models_marker_says_which_rows_lack_a_label(strategy):
    marked = [label if isinstance(label, str) else "?" for label in Y]
    truth, model = np.where(TRUTH > 0, "yes", "no"), LogisticRegression(unlabeled="?")
    for ask in (choose_rows, lambda X, y, *a, **k: simulate(X, y, truth, *a, **k)):
        expected = ask(X, Y, 4, strategy, model=LogisticRegression())
        assert np.array_equal(ask(X, marked, 4, strategy, model=model), expected)
    with pytest.raises(ValueError, match="truth needs a class for every row"):
        simulate(X, marked, marked, 2, strategy, model=model)
