"""SafeSSL and diagnose when one class is rare, and the forest among the candidates."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from sslbook import SafeSSL, diagnose
from sslbook.datasets import hide_labels, make_moons
from sslbook.supervised.forest import grow_forest, leaf_shares


def defaulters(seed, odds=-6.0, slope=2.5):
    """The rare class is the tail of one feature, and has no cluster of its own."""
    rng = np.random.default_rng(seed)
    X = np.c_[rng.normal(size=(800, 3)), rng.random(800) < 0.3]
    return X, 1 * (slope * X[:, 0] + odds > rng.logistic(size=800))


def test_one_positive_label_ranks_as_well_as_in_logistic_regression():
    leads = []
    for seed in range(6):
        X, truth = defaulters(seed)
        known = np.r_[np.flatnonzero(truth)[:1], np.flatnonzero(1 - truth)[:99]]
        y = np.where(np.isin(np.arange(800), known), truth, np.nan)
        models = SafeSSL().fit(X, y), LogisticRegression().fit(X[known], truth[known])
        ours, theirs = (roc_auc_score(truth, m.predict_proba(X)[:, 1]) for m in models)
        leads.append(ours - theirs)
    assert np.mean(leads) > -0.02


def test_balanced_predictions_find_the_rare_class_and_keep_the_ranking():
    X, truth = defaulters(0, odds=-3, slope=1.3)
    y = hide_labels(truth, 150)
    plain, balanced = SafeSSL().fit(X, y), SafeSSL(class_weight="balanced").fit(X, y)
    peer = LogisticRegression(class_weight="balanced").fit(X[y >= 0], truth[y >= 0])
    ours, theirs, unweighted = (
        balanced_accuracy_score(truth, m.predict(X)) for m in (balanced, peer, plain)
    )
    assert ours > theirs - 0.02 and ours > unweighted + 0.1
    odds = [np.divide(*m.predict_proba(X).T) for m in (plain, balanced)]
    assert_allclose(odds[0] / odds[1], odds[0][0] / odds[1][0])
    assert np.mean(balanced.transduction_ == balanced.predict(X), where=y != y) > 0.95


def test_a_classs_weight_multiplies_its_odds():
    X, truth = defaulters(0, odds=-3)
    y = hide_labels(np.where(truth, "spam", "ham"), 40)
    plain, weighted = (SafeSSL(class_weight=w).fit(X, y) for w in (None, {"spam": 5}))
    odds = [np.divide(*model.predict_proba(X).T) for model in (plain, weighted)]
    assert_allclose(odds[0], 5 * odds[1])


def test_the_evenness_of_99_labels_and_one_is_what_chapter_7_says():
    y = np.r_[np.zeros(99), 1, np.full(50, np.nan)]
    model = SafeSSL().fit(defaulters(0)[0][:150], y)
    stiff = model.candidates_.query("ridge == 10")["weight"].sum()
    assert model._evenness == pytest.approx(0.06, abs=0.005) and stiff > 0.9


def test_an_unknown_class_weight_is_refused():
    with pytest.raises(ValueError, match="class_weight must be one of 'balanced'"):
        SafeSSL(class_weight="even").fit(*make_moons(30))


@pytest.mark.filterwarnings("ignore:X.* absurdly far")
def test_diagnose_judges_by_ranking_and_names_rare_classes_and_wild_rows():
    X, truth = defaulters(0, odds=-3, slope=1.3)
    X[17, 1] = 99999
    report = diagnose(X, hide_labels(np.where(truth, "spam", "ham"), 300))
    assert report.method is not None and 0.7 < report.auc < 0.9
    assert list(report.rare_classes.index) == ["spam"] and report.wild_rows == [17]
    for text in (" ".join(repr(report).split()), report._repr_html_()):
        assert "spam (" in text and "class_weight" in text and "(from 0): 17." in text


def test_even_classes_get_no_remark():
    X, truth = make_moons(200)
    assert diagnose(X, hide_labels(truth, 20)).remarks == []


def test_the_forest_is_as_good_as_scikit_learns_and_knows_how_good():
    X = np.random.default_rng(0).normal(size=(2300, 10))
    truth = (X[:, 0] > 0.5) + 1 * (np.abs(X[:, 1]) > 1)
    forest, unseen = grow_forest(X[:300], truth[:300])
    accuracy = np.mean(leaf_shares(forest, X[300:]).argmax(axis=1) == truth[300:])
    peer = ExtraTreesClassifier(random_state=0).fit(X[:300], truth[:300])
    assert accuracy > peer.score(X[300:], truth[300:]) - 0.01
    assert np.mean(unseen.argmax(axis=1) == truth[:300]) == pytest.approx(
        accuracy, abs=0.04
    )
    model = SafeSSL().fit(X[:900], hide_labels(truth[:900], 200))
    assert model.candidates_["kernel"][0] == "forest"
