WRONG = {
    "cheapest_options": [
        ("-np.abs(f)", "-f"),
        ("np.maximum(confidence, threshold)", "confidence"),
        ("np.maximum(", "np.minimum("),
        ("(confidence - 1)", "(1 - confidence)"),
        ("options * (confidence", "np.sign(f) * (confidence"),
    ],
    "adopt_by_lead": [
        (" - ordered[:, -2]", ""),
        ("-leads[rows]", "leads[rows]"),
        ("np.argsort(-leads[rows])[:quota]", "np.argsort(leads[rows])[-quota:]"),
        ("rows[np.argsort(-leads[rows])[:quota]]", "np.argsort(-P[:, c])[:quota]"),
        ("np.full(len(P), np.nan)", "np.zeros(len(P))"),
    ],
    "revising_self_train": [
        ("labels[pool] = ", "pool = np.isnan(labels); labels[pool] = "),
        ("choose(P[pool], r)", "np.fmax(labels[pool], choose(P[pool], r))"),
        ("labels[pool] = choose(P[pool], r)", "labels = choose(P, r)"),
        ("range(1, n_rounds + 1)", "range(n_rounds)"),
        ("n_rounds + 1", "n_rounds"),
        ("return P", "return P[pool]"),
    ],
    "accuracy_by_round": [
        ("[np.isnan(partial)]", ""),
        ("[np.isnan(partial)]", "[~np.isnan(partial)]"),
        ("range(n_rounds + 1)", "range(1, n_rounds + 1)"),
        ("choose, r)", "choose, n_rounds)"),
    ],
    "reliability_points": [
        ("np.ceil", "np.floor"),
        ("np.unique(bins)", "range(1, n_bins + 1)"),
        ("P.max(axis=1)", "P[np.arange(len(y)), y]"),
        (
            "[bins == b for b in np.unique(bins)]",
            "np.array_split(confidence.argsort(), n_bins)",
        ),
        ("right[g].mean()", "right[g].sum()"),
    ],
    "first_runaway": [
        ("counts +=", "counts ="),
        ("given / given.sum()", "1 / len(given)"),
        ("start=1", "start=0"),
        ("excess.argmax()", "counts.argmax()"),
        ("excess.max()", "np.abs(excess).max()"),
    ],
    "self_training_concepts": [('"D"', '"A"')],
}
PARTIAL = {
    "cheapest_options": [
        ("return options,", "return np.sign(f),", 2),
        ("np.maximum(confidence, threshold)", "confidence", 2),
        ("(confidence - 1)", "(1 - confidence)", 2),
    ],
    "adopt_by_lead": [
        ("np.argsort(-leads[rows])[:quota]", "np.argsort(leads[rows])[-quota:]", 1.5),
        (" - ordered[:, -2]", "", 1.5),
    ],
    "revising_self_train": [
        ("range(1, n_rounds + 1)", "range(n_rounds)", 3),
        ("choose(P[pool], r)", "np.fmax(labels[pool], choose(P[pool], r))", 1),
        ("return P", "return P[pool]", 3),
    ],
    "accuracy_by_round": [
        ("range(n_rounds + 1)", "range(1, n_rounds + 1)", 1.5),
        ("choose, r)", "choose, 0)", 1),
        ("[np.isnan(partial)]", "", 1.5),
    ],
    "reliability_points": [
        ("confidence[g].mean()", "np.median(confidence[g])", 2),
        ("right[g].mean()", "right[g].sum()", 2),
        ("np.unique(bins)", "range(1, n_bins + 1)", 2.5),
        ("np.ceil", "np.floor", 2.5),
    ],
    "first_runaway": [
        ("start=1", "start=0", 1),
        ("excess.argmax()", "counts.argmax()", 1.5),
        ("return None", "return r, excess.argmax()", 1.5),
    ],
}
PASTED = {
    "adopt_by_lead": "return P.argmax(axis=1)",
    "revising_self_train": "return model.fit(X, partial).predict_proba(X)",
    "reliability_points": """
        from sklearn.calibration import calibration_curve
        accuracy, claimed = calibration_curve(P.argmax(1) == y, P.max(1), n_bins=n_bins)
        return claimed, accuracy
    """,
}
LIBRARY = {
    "adopt_by_lead": """
        guesses, leads = P.argmax(1), np.diff(np.sort(P))[:, -1]
        rows = sslbook.self_training.best_per_class(guesses, leads, quotas)
        return np.where(np.isin(np.arange(len(P)), rows), guesses, np.nan)
    """,
    "revising_self_train": """
        wrapper = sslbook.SelfTraining(model, max_iter=n_rounds)
        return wrapper.fit(X, partial).predict_proba(X)
    """,
    "reliability_points": """
        from sklearn.calibration import calibration_curve
        return calibration_curve(P.argmax(1) == y, P.max(1), n_bins=n_bins)[::-1]
    """,
}
RIGHT = {
    "cheapest_options": """
        rows = []
        for score in f:
            offers = [(0, -np.log(threshold), 0)]
            for z in (-1, 1):
                odds = np.exp(z * score)
                offers.append((z, np.log1p(1 / odds), -z / (1 + odds)))
            rows.append(min(offers, key=lambda offer: offer[1]))
        return np.transpose(rows)
    """,
    "adopt_by_lead": """
        result = [float("nan")] * len(P)
        for j in sorted(range(len(P)), key=lambda j: sorted(P[j])[-2] - max(P[j])):
            c = int(np.argmax(P[j]))
            if quotas[c] > 0:
                quotas[c] -= 1
                result[j] = c
        return result
    """,
    "revising_self_train": """
        known = np.isfinite(partial)
        model.fit(X[known], partial[known].astype(int))
        for r in range(n_rounds):
            guesses = choose(model.predict_proba(X[~known]), r + 1)
            kept = np.isfinite(guesses)
            rows = np.vstack([X[known], X[~known][kept]])
            model.fit(rows, np.r_[partial[known], guesses[kept]])
        return model.predict_proba(X).tolist()
    """,
    "accuracy_by_round": """
        u, scores = np.flatnonzero(partial != partial), []
        def watch(P, r):
            scores.append(sum(P.argmax(1) == y[u]) / len(u))
            return choose(P, r)
        model = LogisticRegression()
        revising_self_train(model, X, partial, watch, n_rounds)
        return np.array([*scores, model.score(X[u], y[u])])
    """,
    "reliability_points": """
        top, hits = P.max(1), P[range(len(y)), y] == P.max(1)
        sizes, claimed, right = (
            np.histogram(top, n_bins, (0, 1), weights=weights)[0]
            for weights in (None, top, 1.0 * hits)
        )
        return np.array([claimed, right])[:, sizes > 0] / sizes[sizes > 0]
    """,
    "first_runaway": """
        labels = partial[partial >= 0]
        for r in range(1, len(history) + 1):
            so_far = np.concatenate(history[:r])
            gap, c = max(
                (np.mean(so_far == c) - np.mean(labels == c), c) for c in set(labels)
            )
            if gap > limit:
                return [r, c]
    """,
    "self_training_concepts": 'return "dba"',
}
