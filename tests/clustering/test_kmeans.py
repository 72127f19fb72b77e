from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score

from sslbook import ConstrainedKMeans
from sslbook.datasets import draw_constraints, hide_labels, load_digits

X, TRUTH = (part[:500] for part in load_digits())
PAIRS = st.lists(st.sampled_from(list(combinations(range(7), 2))), max_size=12)
quick = settings(max_examples=60, derandomize=True, deadline=None)


def keeps(labels, must, cannot):
    return all(labels[i] == labels[j] for i, j in must) and not any(
        labels[i] == labels[j] for i, j in cannot
    )


@quick
@given(PAIRS.map(lambda pairs: pairs[:3]), PAIRS, st.integers(2, 3))
def test_hard_constraints_are_kept_whenever_that_is_possible(must, cannot, k):
    rows, model = X[:7], ConstrainedKMeans(k)
    if any(keeps(labels, must, cannot) for labels in product(range(k), repeat=7)):
        model.fit(rows, must_link=must, cannot_link=cannot)
        assert keeps(model.labels_, must, cannot) and not model.broken_.size
    else:
        with pytest.raises(ValueError, match=r"[Rr]ows \[?\d"):
            model.fit(rows, must_link=must, cannot_link=cannot)


@quick
@given(st.integers(0, 999), st.sampled_from([None, 0.01, 0.3]), st.booleans())
def test_the_cost_never_rises_and_is_what_it_says(seed, penalty, seeded):
    rows, truth = X[:80], TRUTH[:80] % 4
    links = draw_constraints(truth, 120, 0.1 if penalty else 0, seed)
    seeds = hide_labels(truth, 8, seed) if seeded else None
    model = ConstrainedKMeans(4, penalty=penalty, n_init=1, random_state=seed)
    costs = [r.cost for r in model.fit(rows, seeds=seeds, **links).history_]
    labels = model.labels_
    assert (np.diff(costs) < 1e-9).all()
    n_broken = sum(
        np.sum((np.diff(labels[pairs]) == 0) != (name == "must_link"))
        for name, pairs in links.items()
    )
    n_broken += np.sum((seeds == truth) & (labels != truth)) if seeded else 0
    distances = np.sum((rows - model.cluster_centers_[labels]) ** 2) / rows.var(0).sum()
    assert costs[-1] == pytest.approx(distances + (penalty or 0) * n_broken)
    assert penalty or n_broken == 0


def test_without_constraints_it_is_k_means():
    model = ConstrainedKMeans(10).fit(X)
    oracle = KMeans(10, init=model.history_[0].centers, tol=0).fit(X)
    assert_array_equal(model.labels_, oracle.labels_)
    assert_allclose(model.cluster_centers_, oracle.cluster_centers_, atol=1e-9)
    assert_array_equal(model.predict(X), model.labels_)


def test_constraints_and_seeds_help_on_digits():
    def quality(**help):
        return adjusted_rand_score(TRUTH, ConstrainedKMeans(10).fit(X, **help).labels_)

    assert quality(**draw_constraints(TRUTH, 3000)) > quality() + 0.1
    names = np.array(list("abcdefghij"))[TRUTH]
    seeded = ConstrainedKMeans(10).fit(X, seeds=hide_labels(names, 30))
    assert np.mean(seeded.labels_ == TRUTH) > 0.8


@pytest.mark.parametrize("move", [sparse.csr_array, lambda X: 1e-9 * (X + 1e6)])
def test_storage_and_units_do_not_matter(move):
    model, links = ConstrainedKMeans(10, penalty=0.1), draw_constraints(TRUTH, 300, 0.1)
    expected = model.fit(X, **links).labels_
    assert_array_equal(model.fit(move(X), **links).labels_, expected)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (
            {"must_link": {(0, 5), (5, 9)}, "cannot_link": [(9, 0)]},
            r"0 and 9.*\[0, 5, 9\]",
        ),
        ({"cannot_link": [(4, 4)]}, "the same row"),
        (
            {"cannot_link": [(0, 1), (1, 2), (2, 3), (3, 1.0)]},
            r"no way.*\[1, 2, 3\] with",
        ),
        ({"must_link": [(0, 1)], "seeds": [0, 1] + [None] * 8}, "different seeds"),
        ({"cannot_link": [(0, 2)], "seeds": [0, 1, 0] + [None] * 7}, r"rows \[0, 2\]"),
        ({"seeds": [0, 1, 2] + [None] * 7}, "Raise n_clusters"),
        ({"must_link": [(0, 10)]}, "row 10, but X has rows 0 to 9"),
        ({"must_link": [0, 1]}, "pairs of row numbers"),
    ],
)
def test_impossible_requests_name_the_rows(given, message):
    with pytest.raises(ValueError, match=message):
        ConstrainedKMeans(2).fit(X[:10], **given)


def test_soft_constraints_may_contradict_and_report_what_broke():
    model = ConstrainedKMeans(2, penalty=5)
    model.fit(X[:10], must_link=[(0, 5), (5, 9)], cannot_link=[(0, 9)])
    assert len(model.broken_) == 1


def test_identical_rows_and_stopping_short():
    with pytest.warns(UserWarning, match="fill only 2 of 3"):
        model = ConstrainedKMeans(3).fit(np.ones((5, 2)), cannot_link=[(0, 1)])
    assert model.labels_[1] > 0
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        ConstrainedKMeans(10, max_iter=1).fit(X)


@pytest.mark.parametrize("penalty", [0.3, 30])
def test_true_soft_constraints_help_at_any_penalty(penalty):
    model = ConstrainedKMeans(10, penalty=penalty)
    plain = adjusted_rand_score(TRUTH, model.fit_predict(X))
    helped = model.fit_predict(X, **draw_constraints(TRUTH, 1500))
    assert adjusted_rand_score(TRUTH, helped) > plain


def test_labels_passed_as_y_are_not_silently_dropped():
    with pytest.raises(ValueError, match="seeds="):
        ConstrainedKMeans(10).fit(X, hide_labels(TRUTH, 20))


@pytest.mark.parametrize("penalty", [None, 10])
def test_linked_pairs_with_nearly_one_mean_get_a_cluster_each(penalty):
    model = ConstrainedKMeans(2, penalty=penalty)
    labels = model.fit([[0], [10], [1], [11]], must_link=[(0, 1), (2, 3)]).labels_
    assert labels[0] == labels[1] != labels[2] == labels[3]


@pytest.mark.parametrize("penalty", [None, 0.3, 10])
@pytest.mark.parametrize("seed", range(15))
def test_no_cluster_is_left_empty_and_the_cost_still_falls(seed, penalty):
    rows = np.random.default_rng(seed).normal(size=(24, 2))
    model = ConstrainedKMeans(6, penalty=penalty, n_init=1).fit(
        rows,
        must_link=[(i, i + 8) for i in range(16)],
        cannot_link=[(2, 3)],
        seeds=[0, 1] + [None] * 22,
    )
    assert set(model.labels_) == set(range(6))
    assert list(model.labels_[:2]) == [0, 1]
    assert penalty or not len(model.broken_)
    assert (np.diff([each.cost for each in model.history_]) < 1e-9).all()


def test_too_few_groups_to_fill_the_clusters():
    with pytest.warns(UserWarning, match="fill only 2 of 3 clusters"):
        ConstrainedKMeans(3).fit([[0], [10], [1], [11]], must_link=[(0, 1), (2, 3)])
