"""A refused fit changes nothing, and rows in two orders are never matched."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.exceptions import NotFittedError

from sslbook import TSVM, ConstrainedKMeans, DawidSkene
from sslbook.active import choose_rows, simulate
from tests.estimators.catalog import (
    as_input,
    clusters,
    each,
    keep_labels,
    outputs,
    predicts,
    takes_rows,
)

X, TRUTH = clusters()
Y = keep_labels(TRUTH)
TABLE = pd.DataFrame(X)
ANSWERS = pd.DataFrame(np.tile(TRUTH, (3, 1)).T)


def shuffled(values):
    return pd.Series(values).sample(frac=1, random_state=0)


@each(predicts)
def test_a_refused_refit_leaves_the_old_model(model):
    rows = as_input(model, X)
    before = outputs(model.fit(rows, Y), rows)
    with pytest.raises(ValueError, match="one entry for every row"):
        model.fit(as_input(model, X[:50, :4]), Y + 7)
    assert_array_equal(outputs(model, rows), before)


@each(predicts)
def test_a_refused_first_fit_leaves_no_model(model):
    with pytest.raises(ValueError, match="one entry for every row"):
        model.fit(as_input(model, X), Y[:50])
    with pytest.raises(NotFittedError):
        model.predict(as_input(model, X))


def test_refits_that_are_refused_late():
    tsvm = TSVM(solver="switching").fit(X[:40], Y[:40])
    with pytest.raises(ValueError, match="two classes"):
        tsvm.fit(X, Y + 7)
    assert_array_equal(tsvm.predict(X[:40]), TRUTH[:40])
    kmeans = ConstrainedKMeans(3).fit(X, seeds=Y)
    with pytest.raises(ValueError, match="cannot be linked"):
        kmeans.fit(X[:, :2], seeds=Y + 7, must_link=[(9, 10)], cannot_link=[(9, 10)])
    assert_array_equal(kmeans.seed_classes_[kmeans.predict(X)], TRUTH)


def test_an_interrupted_crowd_keeps_its_classes(monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    model = DawidSkene().fit(ANSWERS)
    monkeypatch.setattr("sslbook.crowds.climb", interrupt)
    with pytest.raises(KeyboardInterrupt):
        model.fit(ANSWERS + 7)
    assert_array_equal(model.classes_, [0, 1, 2])


@each(takes_rows)
def test_x_and_y_in_different_orders(model):
    with pytest.raises(ValueError, match="different orders"):
        model.fit(TABLE, shuffled(Y))
    model.fit(TABLE.loc[shuffled(Y).index], shuffled(Y))
    with pytest.raises(ValueError, match="different orders"):
        model.score(TABLE, shuffled(Y))


@pytest.mark.parametrize(
    "call",
    [
        lambda: ConstrainedKMeans(3).fit(TABLE, seeds=shuffled(Y)),
        lambda: DawidSkene().fit(ANSWERS, shuffled(Y)),
        lambda: choose_rows(TABLE, shuffled(Y)),
        lambda: simulate(TABLE, Y, shuffled(TRUTH), 2),
        lambda: simulate(X, pd.Series(Y), shuffled(TRUTH), 2),
    ],
)
def test_seeds_gold_labels_and_truth_in_another_order(call):
    with pytest.raises(ValueError, match="different orders"):
        call()
