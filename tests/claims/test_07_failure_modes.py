from itertools import islice

import numpy as np
from pytest import approx

from sslbook import SVM, GaussianEM, LabeledKFold
from sslbook.generative import DiagonalGaussian, Gaussian, e_step, em_steps, m_step
from tests.claims.chapter_run import chapter_tools

run, claim = chapter_tools("07-failure-modes")


@claim("has large gains, and four have large losses too")
def test_the_grid(run):
    methods = run.grid.drop(columns="SafeSSL")
    assert (methods.max() > 5).all() and sum(methods.min() < -10) == 4
    assert run.grid["SafeSSL"].min() > -3


@claim(
    "all the way down to a coin toss",
    "the unlabeled rows do no harm",
    "The likelihood rises as the accuracy falls",
    "misclassifies many of its own labeled rows",
    "The default tied covariance also gets this example right",
)
def test_the_wrong_model(run):
    one, two = (
        [m.score(run.X_four, run.y_four) for m in ms] for ms in run.by_pool.values()
    )
    assert one[0] > 0.88 and max(one[3:]) < 0.55 and min(two) > two[0] - 0.015 > 0.9
    assert np.diff(run.climb).min() > -1e-12 and run.fall[0] > 88 > 55 > run.fall[-1]
    alone, *_, with_all = run.by_pool["one per class"]
    own = [model.score(run.X_four, run.twenty) for model in (alone, with_all)]
    assert own[0] >= 0.85 and own[1] <= 0.6
    assert GaussianEM().fit(run.X_four, run.twenty).score(run.X_four, run.y_four) > 0.9


@claim("here that only brings back the supervised fit")
def test_a_lower_weight(run):
    alone, outweighed, outweighing = (
        GaussianEM("spherical", unlabeled_weight=weight)
        .fit(run.X_four, run.twenty)
        .score(run.X_four, run.y_four)
        for weight in (0, 0.003, 0.03)
    )
    assert alone - 0.03 < outweighed <= alone and outweighing < 0.55


def tied_gaussian(X):
    """The default class-conditional of GaussianEM, to be stepped by hand."""
    return Gaussian((np.ptp(X, axis=0) / 4) ** 2, 1, "tied")


@claim("only because EM stops at a local maximum")
def test_the_tied_covariance_prefers_the_sides_too(run):
    X, allowed = run.X_four, run.known | np.isnan(run.twenty)[:, None]

    def fit(start):
        steps = em_steps(tied_gaussian(X), X, 1.0 * start, allowed, np.ones(len(X)))
        *_, last = islice(steps, 100)
        right = last.responsibilities.argmax(axis=1) == (run.y_four > 0)
        return np.array([last.objective, right.mean()])

    from_labels, from_sides = fit(run.known), fit(np.sign(X[:, :1]) == [-1, 1])
    assert from_sides[0] > from_labels[0] + 400
    assert from_sides[1] < 0.55 and from_labels[1] > 0.9


@claim("the true gain is only about half of this")
def test_what_the_sides_gain(run):
    def likelihood(half):
        model = DiagonalGaussian(np.ones(2), 1, spherical=True)
        shares = m_step(model, run.X_four, 1.0 * (half[:, None] == [-1, 1]))
        return e_step(model.log_density(run.X_four) + np.log(shares))[1].mean()

    gain = likelihood(np.sign(run.X_four[:, 0])) - likelihood(run.y_four)
    assert gain / (2 * np.log(3)) == approx(0.5, abs=0.1)


@claim("four are enough", "takes the bridge out")
def test_the_bridge(run):
    def wrong(*settings):
        return np.sum(run.bridged(*settings)[2].predict(run.X_moons) != run.y_moons)

    assert wrong(0, "none") == 0 and wrong(4, "none") >= 50
    assert wrong(4, "drop") == wrong(12, "drop") == 0


@claim("The wrong answer has the wider", "It returns to the gap", "harms every method")
def test_the_tsvm_and_prior_shift(run):
    two, four = (model.score(run.X_gap, run.y_gap) for model in run.by_gap.values())
    assert two < 0.55 and four > 0.9
    scores = {s: m.score(run.X_skew, run.y_skew) for s, m in run.by_share.items()}
    assert scores[50] < 0.75 and scores[10] > 0.97
    baseline, *enforcing, em = run.shifted.values()
    assert max(enforcing) < baseline - 0.08 and em > 0.98


@claim("The supervised SVM makes the same mistake")
def test_the_wrong_gap_without_unlabeled_rows(run):
    svm = SVM("linear").fit(run.X_gap, run.gap_labels["two labels"])
    assert svm.score(run.X_gap, run.y_gap) < 0.55


@claim("a wrong share cannot overrule a clear gap")
def test_em_with_its_shares_held_equal(run):
    X, known = run.X_skew, run.even_labels[:, None] == [-1, 1]
    allowed = known | np.isnan(run.even_labels)[:, None]
    tied, R = tied_gaussian(X), 1.0 * known
    for _ in range(100):
        m_step(tied, X, R)
        R, _ = e_step(np.where(allowed, tied.log_density(X), -np.inf))
    assert np.mean(R.argmax(axis=1) == (run.y_skew > 0)) > 0.97


@claim("one class takes nearly everything", "a disaster and the other a triumph")
def test_confirmation_bias(run):
    plain, balanced = (counts[-1] / counts[-1].sum() for counts in run.adopted.values())
    assert plain.max() > 0.8 and balanced.max() < 0.3
    bad, good = (np.mean(m.transduction_ == run.topic) for m in run.rules.values())
    assert bad + 0.2 < float(str(run.supervised_topics)[:-1]) / 100 < good - 0.2


@claim("A few strangers stretch", "lumps both real classes", "in the first case only")
def test_strangers(run):
    def score(*settings):
        return (
            GaussianEM().fit(*run.with_strangers(*settings)).score(run.X_two, run.y_two)
        )

    assert score(0) - 0.04 > score(25) > 0.8 and score(100) < 0.55
    assert score(200, "drop") > score(0) - 0.01
    assert run.resemble == ["yes", "no", "no"]


@claim("until the strangers are about a fifth of the rows")
def test_how_many_strangers_are_noticed(run):
    findings = run.diagnose(*run.with_strangers(100)).findings
    assert findings["representative"].answer == "no"


@claim(
    "hardly better than a coin",
    "more precisely than either accuracy",
    "the width",
    "doubles if",
)
def test_evaluations(run):
    typical, best = run.tried.mean(axis=None), run.tried.max(axis=1).mean()
    assert typical < 0.53 and max(typical + 0.04, run.baseline) < best < run.best_coin
    spreading, narrow = run.tuning.gain.iloc[0]
    assert -narrow > spreading > 0
    margins = run.paired.margin.iloc[0]
    assert (
        run.paired.gain_margin["logistic"].item() < margins[["SVM", "logistic"]].min()
    )
    assert run.honest.gain_margin["spreading"].item() > 0.05


@claim("about two points low on average", "leaves its own class a label short")
def test_why_cross_validation_comes_out_low(run):
    X, y, changes = run.X_digits, run.digit, []
    for split in range(10):
        labels = run.hide_labels(y, 60, random_state=3 * split + run.SEED)
        hidden = np.isnan(labels)
        with_all = SVM().fit(X, labels).predict(X) == y
        for train, test in LabeledKFold(10).split(X, labels):
            right = SVM().fit(X[train], labels[train]).predict(X) == y
            change, short = 1.0 * right - with_all, np.isin(y, y[test])
            changes.append([change[hidden & rows].mean() for rows in (short, ~short)])
    in_short_classes, in_the_others = np.mean(changes, axis=0)
    assert in_short_classes == approx(-0.02, abs=0.01) and in_the_others > 0


@claim("they are no longer the classes", "a different right answer")
def test_diagnosis_and_reliance(run):
    assert run.on_digits.findings["clusters"].answer == "yes"
    assert run.on_ink.findings["clusters"].answer != "yes"
    assert type(run.on_ink.method).__name__ in ("LogisticRegression", "SVM")
    heaviest = [weights.idxmax() for weights in run.reliance.values()]
    assert heaviest == ["graph", "principal axes", "labels alone"]


@claim("do not choose at all", "matches them on average")
def test_the_stored_results(run):
    assert run.near_best.idxmax() == "SafeSSL"
    assert run.tasks["SafeSSL"].sum() < run.tasks["winner only"].sum()
    assert len(run.tasks.loc["set aside"].filter(like="mislead", axis=0)) == 2
    assert len(run.tasks) == 18 and len(run.tasks.filter(like="mislead", axis=0)) == 6
    for labels in ("10 labels", "100 labels"):
        assert run.standard.loc["mean", labels].idxmin() == "SafeSSL"


@claim("Two of its largest gains are the forest's", "one column decides the class")
def test_the_forests_gains(run):
    largest = run.excess.nsmallest(4).index.get_level_values("task")
    assert sum(task.startswith("misleading") for task in largest) == 2
    X = np.random.default_rng(run.SEED).normal(size=(600, 40)) * np.geomspace(1, 5, 40)
    model = run.SafeSSL().fit(X, run.hide_labels(X[:, 0] > 0, 100, run.SEED))
    assert model.candidates_.set_index("kernel")["weight"].idxmax() == "forest"


@claim("close to the true 90% and 10%", "The best scores about 60%")
def test_the_solutions(run):
    assert run.new_shares == approx([0.9, 0.1], abs=0.02)
    assert run.best_coin == approx(0.6, abs=0.01)
