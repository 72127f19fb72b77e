"""Other scores than accuracy, regressors, random draws, and what is shown beside."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import Ridge
from sklearn.metrics import get_scorer, make_scorer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.semi_supervised import LabelSpreading
from sklearn.svm import SVC

import sslbook
from sslbook import (
    SVM,
    HarmonicFunction,
    KernelRidgeRegressor,
    KNearestNeighbors,
    LabeledKFold,
    LaplacianRegressor,
    LogisticRegression,
    SelfTraining,
    compare,
    held_out,
)
from sslbook.datasets import hide_labels
from sslbook.evaluation.problem import read_problem
from sslbook.evaluation.splits import random_splits
from tests.estimators.catalog import clusters

X, CODES = clusters((60, 20), noise=3)
MAIL = np.array(["ham", "spam"])[CODES]
PRICES = np.round(100 * X[:, 0] + 30 * X[:, 1])
HAM_RECALL = make_scorer(metrics.recall_score, pos_label="ham")


def splits(y, n_labeled=16, test_size=0, stratify=True, regression=False, n=2):
    problem = read_problem(np.zeros(len(y)), y, None, regression)
    return random_splits(problem, n_labeled, n, test_size, stratify, 0).values()


def scores(method, y, scoring, n_labeled=16, n_splits=2, **options):
    result = compare(
        [method], X, y, n_labeled, scoring=scoring, n_splits=n_splits, **options
    )
    return result.scores.iloc[:, -1].to_numpy()


@pytest.mark.parametrize("test_size", [0, 0.3])
@pytest.mark.parametrize(
    ("method", "gap"),
    [
        (GaussianNB(), None),
        (make_pipeline(StandardScaler(), LogisticRegression()), np.nan),
        (GridSearchCV(SelfTraining(max_iter=1), {}, cv=LabeledKFold(2)), np.nan),
        (LabelSpreading(gamma=0.05), -1),
    ],
    ids=["supervised", "pipeline", "search", "semi-supervised"],
)
@pytest.mark.parametrize(
    "scoring", ["balanced_accuracy", "f1", "roc_auc", "neg_log_loss", "neg_brier_score"]
)
def test_scores_are_scikit_learns_under_any_names(scoring, method, gap, test_size):
    expected = []
    for train, labeled, scored in splits(CODES, test_size=test_size):
        rows = labeled if gap is None else train
        method.fit(X[rows], np.where(labeled, CODES, gap or 0)[rows])
        expected.append(get_scorer(scoring)(method, X[scored], CODES[scored]))
    for y in (MAIL, 2 * CODES - 1):
        assert_allclose(scores(method, y, scoring, test_size=test_size), expected)


def test_scorers_see_the_transduction_and_the_users_names():
    recalls, losses = [], []
    for _, labeled, scored in splits(CODES):
        model = HarmonicFunction().fit(X, np.where(labeled, CODES, np.nan))
        recalls.append(np.mean(model.transduction_[scored & (CODES == 0)] == 0))
        P = model.label_distributions_[scored]
        losses.append(-metrics.log_loss(CODES[scored], P))
    assert_allclose(scores(HarmonicFunction(), MAIL, HAM_RECALL), recalls)
    assert_allclose(scores(HarmonicFunction(), MAIL, "neg_log_loss"), losses)
    for method in (HarmonicFunction(), LabelSpreading(gamma=0.05)):
        own = scores(method, MAIL, lambda model, X, y: model.score(X, y))
        assert_array_equal(own, scores(method, MAIL, None))


def test_auc_from_a_decision_function_and_no_log_loss_without_probabilities():
    expected = [
        metrics.roc_auc_score(
            CODES[s], SVM().fit(X[kept], CODES[kept]).decision_function(X[s])
        )
        for _, kept, s in splits(CODES)
    ]
    assert_allclose(scores(SVM(), MAIL, "roc_auc"), expected)
    with pytest.raises(ValueError, match=r"needs predict_proba, which SVM\(\)"):
        scores(SVM(), MAIL, "neg_log_loss")


def test_a_scorer_may_look_inside_the_model():
    result = compare([SVC()], X, MAIL, 9, scoring=lambda m, X, y: m.shape_fit_[0])
    assert result.mean.iloc[0, 0] == 9 and "guessing" not in repr(result)


@pytest.mark.parametrize("scoring", ["roc_auc", "recall", "balanced_accuracy"])
def test_there_are_no_more_folds_than_labels_of_the_rarest_class(scoring):
    y = hide_labels(CODES, 16)
    known = ~np.isnan(y)
    folds = [(a[known[a]], b) for a, b in LabeledKFold(4).split(X, y)]
    expected = cross_val_score(GaussianNB(), X, CODES, cv=folds, scoring=scoring)
    assert_allclose(scores(GaussianNB(), y, scoring, None, 10), expected)


def test_undefined_scores_are_refused_and_partial_ones_are_pointed_out():
    with pytest.raises(ValueError, match="scores only one class"):
        scores(SVM(), hide_labels(CODES, 5), "f1", None)
    with pytest.raises(ValueError, match="scores only one value"):
        scores(Ridge(), PRICES, "r2", 79)
    with pytest.raises(ValueError, match="score is nan for SVM"):
        scores(SVM(), MAIL, lambda model, X, y: np.nan)
    with pytest.warns(UserWarning, match=r"no row of \[2\]"):
        scores(SVM(), np.r_[2, CODES[1:]], "f1_macro")
    for scoring in (metrics.f1_score, ["f1", "recall"]):
        with pytest.raises(ValueError, match="make_scorer"):
            scores(SVM(), MAIL, scoring)


@pytest.mark.parametrize("scoring", [None, "neg_mean_absolute_error"])
def test_regressors(scoring):
    metric = metrics.mean_absolute_error if scoring else metrics.r2_score
    expected = []
    for _, kept, scored in splits(PRICES, regression=True):
        graph = LaplacianRegressor().fit(X, np.where(kept, PRICES, np.nan))
        line = Ridge().fit(X[kept], PRICES[kept])
        answers = graph.transduction_, line.predict(X), np.full(80, PRICES.mean())
        expected.append([metric(PRICES[scored], a[scored]) for a in answers])
    methods = {"graph": LaplacianRegressor(), "line": Ridge()}
    result = compare(methods, X, PRICES, 16, scoring=scoring, n_splits=2)
    found = [*result.mean.loc[16], result.guessing[16]]
    assert_allclose(found, np.mean(expected, axis=0) * (-1 if scoring else 1))
    assert result.baseline == "line" and result.recall is None
    assert result.scores.columns[-1] == (scoring or "r2")
    assert "Always guessing the mean" in repr(result) and "percent" not in repr(result)


def test_folds_for_r2_have_ten_rows():
    y = hide_labels(PRICES, 35)
    model, folds = KernelRidgeRegressor(), LabeledKFold(3, stratify=False)
    expected = cross_val_score(model, X, y, cv=folds)
    assert_allclose(scores(model, y, None, None, 10), expected)


@pytest.mark.parametrize(
    ("scoring", "caption", "ylabel", "cell"),
    [
        (None, "Accuracy in percent:", "accuracy (%)", "100.0 ± 2.3"),
        ("f1", "F1 of class spam in percent:", "F1 of class spam (%)", "100.0 ± 9.4"),
        ("roc_auc", "ROC AUC:", "ROC AUC", "1.00 ± 0.05"),
    ],
)
def test_the_words_units_and_floor_suit_the_score(scoring, caption, ylabel, cell):
    easy = clusters((60, 20))[0]  # two splits score 96 of ham and 32 of spam
    result = compare([SVM()], easy, MAIL, 16, scoring=scoring, n_splits=2)
    assert repr(result).startswith(caption)
    assert result.plot(Figure().subplots()).get_ylabel() == ylabel
    assert result.table(2 if scoring == "roc_auc" else None).iloc[0, 0] == cell


def test_a_model_that_finds_no_spam_is_seen_for_what_it_is():
    result = compare({"lazy": DummyClassifier()}, X, MAIL, 16)
    assert repr(result).splitlines()[3:] == [
        "Always guessing the commonest class: 75.0",
        "",
        "Recall in percent, by class",
        "method   ham spam",
        "  lazy 100.0  0.0",
    ]
    assert result.recall.loc[16, "lazy"].to_dict() == {"ham": 1, "spam": 0}
    assert result.guessing.to_dict() == {16: 0.75}
    assert list(result.mean) == list(result.table()) == ["lazy"]
    assert "commonest class: 75.0" in result._repr_html_()
    assert "<th>spam</th>" in result._repr_html_()
    assert "Recall" not in repr(compare([SVC()], X[40:], MAIL[40:], 6))


def test_of_many_classes_the_worst_are_shown():
    y = np.repeat(list("abcde"), [40, 10, 10, 10, 10])
    result = compare({"k-NN": KNearestNeighbors()}, X, y, [10, 20], n_splits=2)
    caption, header = repr(result).splitlines()[-4:-2]
    assert caption.endswith("worst 3 of 5 classes")
    assert header.split()[2:] == result.recall.min().nsmallest(3).index.tolist()


@settings(derandomize=True, database=None, deadline=None, max_examples=15)
@given(st.lists(st.integers(6, 20), min_size=2, max_size=4), st.integers(1, 5))
def test_random_draws_score_a_missed_class_as_mistakes(sizes, n_labeled):
    y = np.repeat(list("abcd")[: len(sizes)], sizes)
    rows = np.unique(y, return_inverse=True)[1][:, None] * 1.0  # each class is a point
    result = compare(
        [KNearestNeighbors(1)], rows, y, n_labeled, stratify=False, n_splits=3
    )
    drawn = splits(y, n_labeled, stratify=False, n=3)
    found = [np.isin(y[scored], y[labeled]) for _, labeled, scored in drawn]
    assert_allclose(result.scores["accuracy"], np.mean(found, axis=1))
    truth = np.concatenate([y[split.scored] for split in drawn])
    recall = pd.Series(np.concatenate(found)).groupby(truth).mean()
    assert_allclose(result.recall.iloc[0], recall)


@pytest.mark.parametrize("method", [SVM(), GaussianNB(), LabelSpreading(gamma=0.05)])
def test_a_draw_of_one_class_ranks_at_chance(method):
    assert_array_equal(scores(method, MAIL, "roc_auc", 1, stratify=False), 0.5)


def test_a_missed_class_has_probability_zero():
    y, expected = np.r_[0, 0, CODES[2:] + 1], []
    for _, kept, scored in splits(y, stratify=False):
        model, P = LogisticRegression().fit(X[kept], y[kept]), np.zeros((64, 3))
        P[:, model.classes_] = model.predict_proba(X[scored])
        expected.append(-metrics.log_loss(y[scored], P))
    assert min(expected) < -1
    found = scores(LogisticRegression(), y, "neg_log_loss", stratify=False)
    assert_allclose(found, expected)


@pytest.mark.parametrize(
    ("parent", "arguments"),
    [
        (LabelSpreading, ("rbf",)),
        (LogisticRegression, ()),
        (GridSearchCV, (HarmonicFunction(), {})),
    ],
)
def test_an_empty_subclass_is_treated_as_its_parent(parent, arguments):
    options = {"cv": LabeledKFold(2)} if parent is GridSearchCV else {}
    ours, theirs = (
        compare({"it": kind(*arguments, **options)}, X / 20, MAIL, 16, n_splits=2)
        for kind in (type("Child", (parent,), {"__module__": "mine"}), parent)
    )
    assert ours.scores.equals(theirs.scores) and ours.baseline == theirs.baseline


def test_methods_that_print_alike_are_both_run():
    methods = [sslbook.LabelSpreading(), LabelSpreading()]
    result = compare(methods, X / 20, MAIL, 16, n_splits=2)
    assert list(result.mean) == ["LabelSpreading()", "LabelSpreading() #2"]


@pytest.mark.parametrize(
    "run",
    [
        lambda X, y: compare([SVC()], X, y),
        lambda X, y: held_out(SVC(), X, y),
        lambda X, y: list(LabeledKFold().split(X, y)),
    ],
)
def test_rows_in_two_orders_are_refused(run):
    with pytest.raises(ValueError, match="different orders"):
        run(pd.DataFrame(X), pd.Series(MAIL)[::-1])


def test_prices_are_no_classes_but_a_few_labels_of_many_classes_are():
    with pytest.raises(ValueError, match="use a regressor"):
        compare([SVC()], X, PRICES, 70)
    codes = np.repeat(np.arange(30), 6)
    methods = {
        "self": SelfTraining(KNearestNeighbors(1), max_iter=1),
        "pipeline": make_pipeline(StandardScaler(), KNearestNeighbors(1)),
    }
    result = compare(methods, codes[:, None], 37 * codes, 30, n_splits=2)
    assert_array_equal(result.mean, 1)
