"""Nothing is assumed of a base learner but what it says itself."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.ensemble import StackingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from sslbook import CoTraining, SelfTraining
from sslbook.active import choose_rows
from sslbook.datasets import hide_labels, load_digits

TRUTH = np.arange(200) % 2
X = np.random.default_rng(0).normal(TRUTH[:, None], 1, (200, 4))
Y = np.where(np.arange(200) < 40, TRUTH, np.nan)
STRICT = FixedThresholdClassifier(LogisticRegression(), threshold=0.85)


@pytest.mark.parametrize("wrapper", [SelfTraining, CoTraining])
def test_a_learner_that_has_probabilities_only_once_it_is_fitted(wrapper):
    stack = StackingClassifier([("linear", LogisticRegression())])
    model = wrapper(estimator=stack, max_iter=2).fit(X, Y)
    assert model.score(X, TRUTH) > 0.75
    assert model.predict_proba(X).shape == (200, 2)


def test_a_moved_threshold_decides_predictions_and_pseudo_labels():
    own = STRICT.fit(X[:40], TRUTH[:40]).predict(X)
    assert_array_equal(SelfTraining(STRICT, max_iter=0).fit(X, Y).predict(X), own)
    (adopted,) = SelfTraining(STRICT, threshold=0).fit(X, Y).history_
    assert_array_equal(adopted.labels, own[adopted.rows])


def test_co_training_respects_a_moved_threshold():
    own = STRICT.fit(X[:40], TRUTH[:40]).predict(X)
    twice = np.hstack([X, X])
    model = CoTraining(estimator=STRICT, max_iter=0).fit(twice, Y)
    assert_array_equal(model.predict(twice), own)


@pytest.mark.parametrize("n_classes", [3, 4, 10])
def test_scores_for_pairs_of_classes_are_not_taken_for_classes(n_classes):
    images, digit = load_digits()
    images, digit = images[digit < n_classes][:500], digit[digit < n_classes][:500]
    y = hide_labels(digit, 4 * n_classes)
    pairs = make_pipeline(SVC(decision_function_shape="ovo"))
    known = ~np.isnan(y)
    own = pairs.fit(images[known], y[known]).predict(images)
    first = SelfTraining(pairs, max_iter=0).fit(images, y)
    assert_array_equal(first.predict(images), own)
    usual = SelfTraining(SVC()).fit(images, y).score(images, digit)
    assert SelfTraining(pairs).fit(images, y).score(images, digit) > usual - 0.03
    assert CoTraining(estimator=pairs).fit(images, y).score(images, digit) > 0.6
    rows = choose_rows(images, y, 40, "uncertainty", model=pairs)
    assert np.mean(own[rows] != digit[rows]) > np.mean(own != digit)
