WRONG = {
    "paired_gain_interval": [
        ("method - baseline", "baseline - method"),
        ("0.975", "0.95"),
        ("ddof=1", "ddof=0"),
        ("stats.t.ppf(0.975, S - 1)", "1.96"),
        (" / np.sqrt(S)", ""),
        ("gains.std(ddof=1)", "np.hypot(method.std(ddof=1), baseline.std(ddof=1))"),
    ],
    "held_out_accuracies": [
        ("partial.copy()", "partial"),
        ("fit(X, labels)", "fit(X, partial)"),
        ("guesses[fold] == partial[fold]", "guesses == partial"),
        ("== partial[fold]", "== labels[fold]"),
        (
            "fit(X, labels).transduction_",
            "fit(X[labels == labels], labels[labels == labels]).predict(X)",
        ),
    ],
    "accuracy_limits": [
        ("return highest,", "return 1 - np.abs(true_shares - enforced_shares).sum(),"),
        ("return highest,", "return 1 - np.abs(true_shares - enforced_shares).max(),"),
        ("return highest,", "return true_shares @ enforced_shares,"),
        ("highest, lowest", "highest, 0"),
        ("highest, lowest", "highest, 1 - highest"),
        ("highest, lowest", "highest, (true_shares + enforced_shares - 1).max()"),
    ],
    "label_coverage": [
        ("np.delete(X, chosen, axis=0)", "X"),
        ("np.delete(X, chosen, axis=0)", "np.delete(X, labeled, axis=0)"),
        ("min(axis=1)", "min(axis=0)"),
        ("axis=2)", "axis=2) ** 2"),
        (">=", "<="),
        ("np.array(reaches)", "np.array(reaches[1:])"),
    ],
    "stranger_experiment": [
        ("right[pool]", "right"),
        ("np.r_[partial,", "np.r_[y,"),
        ("np.full(count, np.nan)", "np.zeros(count)"),
        ("strangers[:count]", "strangers[::-1][:count]"),
        ("right[pool].mean()", "right[pool].sum() / (pool.sum() + count)"),
    ],
    "hedged_vote": [
        ("0) ** 2", "0)"),
        ("np.maximum(1 - y * held_out, 0)", "(y - held_out)"),
        ("-1.5", "1.5"),
        ("len(y)", "len(held_out)"),
        ("supervised, 2, 1", "supervised, 1, 1"),
        ("weights @ predictions", "predictions[weights.argmax()]"),
        ("weights @ predictions", "weights @ np.sign(predictions)"),
    ],
    "honest_gain": [
        ("baseline[theirs, test]", "baseline[0, test]"),
        ("baseline[theirs, test]", "baseline[ours, test]"),
        ("method[:, validation]", "method"),
        ("baseline[:, validation]", "baseline[:, ~validation]"),
        ("test = ~validation", "test = validation"),
        ("test = ~validation", "test = slice(None)"),
    ],
    "failure_concepts": [('"D"', '"B"')],
}
LIBRARY = {
    "paired_gain_interval": """
        return stats.ttest_rel(method, baseline).confidence_interval()
    """,
    "held_out_accuracies": """
        from sklearn.model_selection import cross_val_score
        splits = [(np.delete(np.arange(len(X)), fold), fold) for fold in folds]
        return cross_val_score(sslbook.KNearestNeighbors(1), X, partial, cv=splits)
    """,
    "label_coverage": """
        y = np.full(len(X), np.nan)
        y[labeled] = np.arange(len(labeled)) % 2
        return sslbook.diagnose(X, y)
    """,
    "hedged_vote": """
        losses = np.mean(np.maximum(1 - y * held_out, 0) ** 2, axis=1)
        weights = sslbook.safe.weigh(losses, supervised, len(y))
        return weights, weights @ predictions
    """,
}
RIGHT = {
    "paired_gain_interval": """
        d = [a - b for a, b in zip(method, baseline)]
        return list(stats.t.interval(0.95, len(d) - 1, np.mean(d), stats.sem(d)))
    """,
    "held_out_accuracies": """
        from sklearn.base import clone
        def score(fold):
            labels = [np.nan if i in fold else c for i, c in enumerate(partial)]
            return clone(model).fit(X, labels).score(X[fold], partial[fold])
        return np.array([score(fold) for fold in folds])
    """,
    "accuracy_limits": """
        p, q = true_shares, enforced_shares
        return [1 - sum(abs(p - q)) / 2, max(0, max(p + q) - 1)]
    """,
    "label_coverage": """
        from scipy.spatial.distance import cdist
        D = cdist(X, X)
        def reach(rows):
            return D[rows].min(axis=0).sum() / (len(X) - len(rows))
        larger = sum(reach(rows) > reach(labeled) for rows in draws)
        return [reach(labeled), (1 + larger) / (1 + len(draws))]
    """,
    "stranger_experiment": """
        u = partial != partial
        def score(n):
            rows, labels = np.vstack([strangers[:n], X]), [np.nan] * n + list(partial)
            return model.fit(rows, labels).score(X[u], y[u])
        return tuple(map(score, counts))
    """,
    "hedged_vote": """
        from scipy.special import softmax
        E = np.array([sum((1 - m[m < 1]) ** 2) / len(y) for m in held_out * y])
        w = softmax(np.log(1 + supervised) - 1.5 * len(y) ** 0.5 * np.log(E + 1e-3))
        return list(w), sum(weight * f for weight, f in zip(w, predictions))
    """,
    "honest_gain": """
        def score(table):
            best = max(table, key=lambda hits: sum(hits & validation))
            return sum(best & ~validation) / sum(~validation)
        return float(score(method) - score(baseline))
    """,
    "failure_concepts": 'return ("a", "d", "c")',
}
PARTIAL = {
    "paired_gain_interval": [
        ("method - baseline", "baseline - method", 1.5),
        (
            "gains.std(ddof=1)",
            "np.hypot(method.std(ddof=1), baseline.std(ddof=1))",
            0.5,
        ),
        ("ddof=1", "ddof=0", 1),
    ],
    "held_out_accuracies": [
        (
            "fit(X, labels).transduction_",
            "fit(X[labels == labels], labels[labels == labels]).predict(X)",
            1.5,
        ),
        ("guesses[fold] == partial[fold]", "guesses == partial", 1.5),
    ],
    "accuracy_limits": [
        ("return highest,", "return true_shares @ enforced_shares,", 1),
        ("highest, lowest", "highest, 0", 1),
    ],
    "label_coverage": [
        ("np.delete(X, chosen, axis=0)", "X", 1.5),
        ("np.array(reaches)", "np.array(reaches[1:])", 1.5),
    ],
    "stranger_experiment": [
        ("np.full(count, np.nan)", "np.zeros(count)", 1),
        ("right[pool]", "right", 1),
    ],
    "hedged_vote": [
        ("0) ** 2", "0)", 1.5),
        ("supervised, 2, 1", "supervised, 1, 1", 2.5),
        ("weights @ predictions", "weights @ np.sign(predictions)", 2),
    ],
    "honest_gain": [
        ("baseline[theirs, test]", "baseline[0, test]", 1),
        ("method[:, validation]", "method", 1),
    ],
}
PASTED = {
    "paired_gain_interval": LIBRARY["paired_gain_interval"],
    "held_out_accuracies": LIBRARY["held_out_accuracies"],
    "hedged_vote": """
        from sslbook.safe import weigh
        weights = weigh(np.mean((y - held_out) ** 2, axis=1), supervised, len(y))
        return weights, [*(-3 * weights), 0]
    """,
    # The statement's own formula.
    "honest_gain": "return method.mean(axis=1).max() - baseline[0].mean()",
}
