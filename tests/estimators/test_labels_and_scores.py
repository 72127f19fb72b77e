"""Every estimator reads y by the label rule, in ``fit`` and in ``score``."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.metrics import accuracy_score, r2_score
from sklearn.model_selection import GridSearchCV, cross_val_score

from sslbook import KNearestNeighbors, LabeledKFold
from tests.estimators.catalog import (
    as_input,
    assert_recovers,
    clusters,
    each,
    keep_labels,
    outputs,
    predicts,
    takes_rows,
)

NAN = np.nan


@each(is_classifier)
@pytest.mark.parametrize(
    ("y", "classes"),
    [([-1, 1, NAN, NAN], [-1, 1]), ([0, 1, -1, -1], [0, 1]), ([-1, 1, -1, 1], [-1, 1])],
    ids=["nan", "minus one", "signs"],
)
def test_four_rows_and_two_classes(model, y, classes):
    X = clusters((2, 2), noise=0.1)[0][[0, 2, 1, 3]]
    model.fit(as_input(model, X), y)
    assert model.classes_.tolist() == classes
    assert model.transduction_.tolist() == 2 * classes


@each(is_classifier)
def test_a_pandas_column_of_names_with_gaps(model):
    X, truth = clusters((6, 6))
    X, names = as_input(model, X), np.array(["cat", "dog"])[truth].tolist()
    y = ["cat", "cat", None, "", None, "", "dog", "dog", None, "", None, ""]
    for dtype in (object, "str", "string", "category"):
        model.fit(X, pd.Series(y, dtype=dtype, index=range(12, 0, -1)))
        assert model.classes_.tolist() == ["cat", "dog"]
        assert model.predict(X).tolist() == model.transduction_.tolist() == names
        assert model.score(X, pd.Series(y, dtype=dtype)) == 1


@each(is_classifier)
def test_unusable_classes_are_refused(model):
    X = as_input(model, clusters((2, 2))[0])
    for y, message in [
        (["Spam", "spam", "spam ", "ham"], r"'Spam', 'spam', 'spam '"),
        ([1, 1, NAN, NAN], "only one class"),
        ([0.5, 1.5, NAN, NAN], "use a regressor"),
        ([-1, 0, 0, 1], "unlabeled=0"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.fit(X, y)


@each(is_classifier)
def test_whole_number_prices_are_not_taken_for_classes(model):
    prices = np.random.default_rng(0).integers(100, 900, 50)
    with pytest.raises(ValueError, match=r"use a regressor.*Categorical"):
        model.fit(as_input(model, clusters((25, 25))[0]), prices)


@each(is_classifier)
@pytest.mark.filterwarnings("ignore:The number of unique classes")
def test_many_numbers_are_classes_if_the_user_insists(model):
    X = as_input(model, clusters((8, 8, 8))[0])
    y = pd.Categorical([*(np.arange(22) ** 2), None, None])
    assert_array_equal(model.fit(X, y).classes_, y.categories)


@pytest.mark.parametrize(
    "classes",
    [
        np.arange(50),
        np.delete(np.arange(1001, 1051), [3, 20, 21]),
        np.unique(np.random.default_rng(0).integers(100, size=100)),
        np.sort((np.arange(50) ** 2).astype(str)),
    ],
    ids=["codes", "nearly a run", "a sample of codes", "strings"],
)
def test_many_classes_with_one_label_each(classes):
    X = np.arange(len(classes) + 5)[:, None]
    model = KNearestNeighbors().fit(X, [*classes.tolist(), *[-1] * 5])
    assert_array_equal(model.classes_, classes)


@each(predicts)
def test_no_label_and_a_wrong_length_are_refused(model):
    X = as_input(model, clusters((2, 2))[0])
    with pytest.raises(ValueError, match="no labeled row"):
        model.fit(X, [NAN] * 4)
    with pytest.raises(ValueError, match="X has 4 rows but y has 3"):
        model.fit(X, [0, 1, NAN])
    with pytest.raises(ValueError, match="X has 4 rows but y has 3"):
        model.fit(X, [0, 0, 1, 1]).score(X, [0, 1, NAN])


@each(predicts)
def test_a_marker_of_ones_own_is_the_same_as_nan(model):
    X, truth = clusters(noise=1.5)
    X, y = as_input(model, X), keep_labels(truth) - 1
    marked = np.nan_to_num(y, nan=99)
    other = clone(model).set_params(unlabeled=99).fit(X, marked)
    assert_array_equal(outputs(other, X), outputs(model.fit(X, y), X))
    assert other.score(X, marked) == model.score(X, y)


@each(is_regressor)
def test_minus_one_is_an_ordinary_target(model):
    X, truth = clusters()
    assert_recovers(model.fit(X, keep_labels(truth) - 1), truth - 1)
    assert_recovers(model.fit(X, truth - 1), truth - 1)


@each(predicts)
def test_without_unlabeled_rows(model):
    X, truth = clusters()
    X = as_input(model, X)
    assert model.fit(X, truth).score(X, truth) > 0.9
    assert_array_equal(model.transduction_, truth)


@each(is_classifier)
def test_one_label_for_each_of_three_classes(model):
    X, truth = clusters(noise=0.3)
    assert_recovers(model.fit(as_input(model, X), keep_labels(truth, 1)), truth)


@each(is_classifier)
def test_a_95_to_5_imbalance(model):
    X, truth = clusters((190, 10), noise=0.3)
    y = np.where(np.arange(200) % 10 == 0, truth, NAN)
    assert_recovers(model.fit(as_input(model, X), y), truth)


@each(predicts)
def test_labeled_rows_keep_even_a_wrong_label(model):
    X, truth = clusters()
    y = keep_labels(truth, 6)
    y[0] = 2
    labeled = ~np.isnan(y)
    model.fit(as_input(model, X), y)
    assert_array_equal(model.transduction_[labeled], y[labeled])


@each(predicts)
def test_score_counts_labeled_rows_only_with_their_weights(model):
    X, truth = clusters()
    X, weights = as_input(model, X), np.arange(1.0, 61)
    predicted = model.fit(X, keep_labels(truth)).predict(X)
    y = keep_labels(np.roll(truth, 4), 10)
    known = ~np.isnan(y)
    metric = r2_score if is_regressor(model) else accuracy_score
    expected = metric(y[known], predicted[known], sample_weight=weights[known])
    assert expected < 0.99
    assert model.score(X, y, sample_weight=weights) == pytest.approx(expected)


@each(is_classifier)
@pytest.mark.filterwarnings("ignore:.*no path to a labeled row")
def test_cross_validation_with_minus_one_in_nine_rows_of_ten(model):
    X, truth = clusters((30, 30))
    order = np.random.default_rng(0).permutation(60)
    y = np.nan_to_num(keep_labels(truth), nan=-1).astype(int)
    scores = cross_val_score(model, as_input(model, X[order]), y[order], cv=3)
    assert_array_equal(scores, 1)


@each(predicts)
def test_grid_search_with_nan_in_nine_rows_of_ten(model):
    X, truth = clusters((40, 40), noise=0.2)
    cv = LabeledKFold(2)
    search = GridSearchCV(model, {"unlabeled": [None]}, cv=cv, error_score="raise")
    assert search.fit(as_input(model, X), keep_labels(truth, 4)).best_score_ > 0.9


@each(is_classifier, takes_rows)
def test_predictions_follow_the_scores(model):
    X, truth = clusters(noise=2)
    model.fit(X, keep_labels(truth) * 10)
    new = clusters(noise=3, seed=1)[0]
    scores = outputs(model, new)
    assert_array_equal(model.predict(new), model.classes_[scores.argmax(axis=1)])
    if hasattr(model, "predict_proba"):
        assert scores.min() >= 0
        assert_allclose(scores.sum(axis=1), 1)
