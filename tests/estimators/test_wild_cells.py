"""One absurd cell must not spoil the answers for the other rows."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from scipy import sparse
from sklearn.base import clone, is_regressor

from sslbook import ConstrainedKMeans
from sslbook.core.arrays import dense
from sslbook.core.wild import find_limits
from sslbook.datasets import load_digits, load_newsgroups
from sslbook.tables import make_preparer
from tests.estimators.catalog import (
    clusters,
    each,
    is_all_ours,
    keep_labels,
    outputs,
    takes_any_numbers,
    takes_rows,
)

LABELED, UNLABELED = 1, 30
ORDINARY = {
    "log-normal": lambda rng, shape: rng.lognormal(0, 2, shape),
    "Student's t": lambda rng, shape: rng.standard_t(2, shape),
    "Pareto": lambda rng, shape: rng.pareto(1.5, shape),
    "counts": lambda rng, shape: 1.0 * rng.negative_binomial(0.1, 0.02, shape),
    "indicators": lambda rng, shape: 1.0 * (rng.random(shape) < 0.005),
    "noisy indicators": lambda rng, shape: rng.normal(rng.random(shape) < 0.02, 1e-4),
    "one standardized indicator": lambda rng, shape: np.c_[
        rng.random(shape), np.sqrt(shape[0]) / 2 * (np.arange(shape[0]) == 3)
    ],
}


@each(takes_rows, is_all_ours)
@pytest.mark.parametrize("row", [LABELED, UNLABELED])
def test_the_other_rows_keep_their_answers(model, row):
    X, truth = clusters()
    X[row, 5] = 99999
    with pytest.warns(UserWarning, match=rf"X\[{row}, 5\] is 99999"):
        model.fit(X, keep_labels(truth, 5))
    for found in (model.transduction_, model.predict(X)):
        assert np.delete(found.round() == truth, row).mean() > 0.96


@each(takes_rows, is_regressor)
def test_a_wild_target_is_kept_but_not_learned_from(model):
    X, truth = clusters()
    y = keep_labels(truth, 10)
    clean, y[LABELED] = clone(model).fit(X, y).transduction_, 99999
    with pytest.warns(UserWarning, match=r"y\[1\] is 99999"):
        found = model.fit(X, y).transduction_
    assert found[LABELED] == 99999
    assert np.median(np.abs(found - clean)) < 0.2


@pytest.mark.filterwarnings("ignore:X.* absurdly far")
def test_seeded_clusters_stay_where_they_were():
    X, truth = clusters()
    X[UNLABELED, 5] = -1e9
    found = ConstrainedKMeans(3).fit(X, seeds=keep_labels(truth)).labels_
    assert np.mean(found == truth) > 0.96


@settings(max_examples=30, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.integers(0, 199), st.integers(0, 3)), min_size=1, max_size=5),
    st.sampled_from([-1e30, -99999, 99999, 1e9]),
    st.sampled_from([np.asarray, sparse.csr_array]),
)
def test_just_the_wild_cells_are_pulled_in(cells, value, container):
    rng = np.random.default_rng(0)
    clean = np.c_[rng.normal(40, 5, 200), rng.poisson(0.1, 200), rng.random((200, 2))]
    X = clean.copy()
    X[*np.transpose(cells)] = value
    limits = find_limits(given := container(X))
    assert_array_equal(dense(limits(given)) != X, clean != X)
    assert set(limits.rows(given)) == {row for row, _ in cells}
    assert np.abs(dense(limits(given))).max() < 100


@each(takes_any_numbers, is_all_ours)
def test_a_new_rows_wild_cell_is_read_as_the_edge(model):
    X, truth = clusters()
    model.fit(X, keep_labels(truth))
    wild, edge = X[:2].copy(), X[:2].copy()
    wild[0, 5], edge[0, 5] = 99999, X[:, 5].max()
    with pytest.warns(UserWarning, match=r"X\[0, 5\] is 99999"):
        assert_array_equal(outputs(model, wild), outputs(model, edge))


@pytest.mark.parametrize(
    ("n", "n_gaps", "code"), [(300, 14, 999), (300, 45, -9999), (40, 3, 99999)]
)
def test_a_repeated_code_for_a_gap_is_wild(n, n_gaps, code):
    for seed in range(20):
        X = np.random.default_rng(seed).normal(size=(n, 5))
        X[:n_gaps, 4] = code
        assert find_limits(X).rows(X).tolist() == list(range(n_gaps))


def test_the_preparer_pulls_a_cell_in_before_it_scales():
    table = pd.DataFrame(
        np.random.default_rng(0).normal(40, 5, (300, 2)), columns=[*"ab"]
    )
    table.loc[7, "b"] = 99999
    with pytest.warns(UserWarning, match="'b' at position 7 is 99999"):
        X = make_preparer(table).fit_transform(table)
    assert np.delete(X, 7, axis=0).std(axis=0) == pytest.approx(1, abs=0.05)


def test_a_cell_is_judged_in_its_own_columns_units():
    X = np.random.default_rng(0).normal([40, 10**6], [5, 10**5], (300, 2))
    X[7, 0] = 99999
    assert find_limits(X).rows(X).tolist() == [7]


@pytest.mark.parametrize("kind", ORDINARY)
def test_heavy_tails_counts_and_indicators_are_ordinary(kind):
    for seed, n in enumerate([100, 300, 3000]):
        X = ORDINARY[kind](np.random.default_rng(seed), (n, 20))
        assert find_limits(X)(X) is X


def test_so_are_images_and_words():
    for X in (load_digits()[0], sparse.csr_array(load_newsgroups().X, dtype=float)):
        assert find_limits(X)(X) is X


def test_a_rare_class_far_away_stays_apart():
    X = np.random.default_rng(0).normal(size=(400, 1))
    X[:10] += 10**6
    tamed = find_limits(X)(X)
    assert tamed[:10].min() > 1.5 * tamed[10:].max()
