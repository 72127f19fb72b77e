import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.semi_supervised import LabelSpreading
from sklearn.svm import SVC

from sslbook import SVM, HarmonicFunction, LabeledKFold, compare, held_out
from sslbook.datasets import hide_labels
from tests.estimators.catalog import clusters

X, CODES = clusters((30, 20, 10), noise=2.5)
NAMES = np.array(["ant", "bee", "cat"])[CODES]
Y = hide_labels(NAMES, 30)
KNOWN = pd.notna(Y)


@pytest.mark.parametrize(
    ("model", "y", "method"),
    [
        (GaussianNB(), NAMES, "predict_proba"),
        (SVC(), NAMES, "predict"),
        (Ridge(), np.round(X[:, 0] ** 2), "predict"),
    ],
)
def test_supervised_models_agree_with_scikit_learn(model, y, method):
    folds = LabeledKFold(10, stratify=y is NAMES)
    expected = cross_val_predict(model, X, y, cv=folds, method=method)
    found = held_out(model, X, y)
    assert found.to_numpy().tolist() == expected.tolist()


def test_semi_supervised_models_see_every_row_but_not_the_hidden_labels():
    ours = held_out(HarmonicFunction(), X, Y, n_splits=3)
    theirs = held_out(LabelSpreading(gamma=0.1), X, Y, n_splits=3)
    assert ours.columns.tolist() == theirs.columns.tolist() == ["ant", "bee", "cat"]
    assert_array_equal(ours.index, np.flatnonzero(KNOWN))
    for _, test in LabeledKFold(3).split(X, Y):
        y = np.where(KNOWN, CODES, -1)
        y[test] = -1
        P = HarmonicFunction().fit(X, y).label_distributions_
        assert_allclose(ours.loc[test], P[test])
        P = LabelSpreading(gamma=0.1).fit(X, y).predict_proba(X[test])
        assert_allclose(theirs.loc[test], P)


def test_the_likeliest_classes_give_the_accuracy_of_compare():
    right = held_out(HarmonicFunction(), X, Y).idxmax(axis=1) == Y[KNOWN]
    result = compare([HarmonicFunction()], X, Y)
    assert right.mean() == pytest.approx(result.mean.iloc[0, 0])


def test_the_index_is_the_users():
    index = pd.Index(np.arange(60, 0, -1) // 2)
    for data in [(pd.DataFrame(X, index), Y), (X, pd.Series(Y, index))]:
        found = held_out(SVM(), *data, n_splits=2)
        assert found.index.equals(index[KNOWN])
        assert_array_equal(found, held_out(SVM(), X, Y, n_splits=2))


@pytest.mark.parametrize("others", [Y, np.where(CODES == 0, "ant", None)])
def test_the_only_label_of_a_class_counts_as_a_mistake(others):
    y = np.array([*others[:-1], "bat"], dtype=object)
    with pytest.warns(UserWarning, match=r"\['bat'\] have one label"):
        P = held_out(HarmonicFunction(), X, y, n_splits=2)
        predicted = held_out(SVC(), X, y, n_splits=2)
    assert len(P) == len(predicted) == pd.notna(y).sum()
    assert_allclose(P.sum(axis=1), 1)
    assert P.loc[59, "bat"] == 0 and predicted[59] in ("ant", "bee", "cat")
