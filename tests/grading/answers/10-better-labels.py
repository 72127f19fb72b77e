WRONG = {
    "entropy_queries": [
        ("-entropy[pool]", "entropy[pool]"),
        ("np.where(P > 0, P, 1)", "P"),
        ("return pool[", "return np.arange(len(P))["),
        ("-entropy[pool]", "P.max(axis=1)[pool]"),
    ],
    "targeted_queries": [
        ("cov[targets]", "cov"),
        ("+ noise", "+ noise**2"),
        ("+ noise", "+ 0.01"),
        ("gains[chosen] = -1", "pass"),
        ("cov - np.outer(cov[j], cov[j]) / spread[j]", "cov"),
        ("/ spread[j]", "/ cov[j, j]"),
    ],
    "query_experiment": [
        ("partial.copy()", "partial"),
        ("= y[rows]", "= model.predict(X[rows])"),
        ("score(X_test, y_test)", "score(X, y)"),
        ("model.fit(X, labels).score", "model.score"),
    ],
    "pool_accuracy": [
        ("np.average(within, weights=sizes)", "np.nanmean(right)"),
        (", weights=sizes", ""),
        ("weights=sizes", "weights=1 / sizes"),
    ],
    "crowd_posterior": [
        ("(n_classes - 1)", "1"),
        ("(n_classes - 1)", "n_classes"),
        ("np.log(shares) + ", ""),
        (" - scores.max(axis=1, keepdims=True)", ""),
    ],
    "learn_skills": [
        ("named.sum(axis=(0, 2))", "len(R)"),
        ("+ 2)", "+ R.shape[1])"),
        ("R.mean(axis=0)", "np.ones(R.shape[1]) / R.shape[1]"),
        ("range(n_steps)", "range(1)"),
    ],
    "labeling_concepts": [('"D"', '"B"')],
}
LIBRARY = {
    "targeted_queries": """
        from sslbook.active import variance_removed
        return np.argsort(-variance_removed(np.eye(len(cov)), cov))[:n]
    """,
    "learn_skills": """
        model = sslbook.DawidSkene().fit(answers)
        return model.confusions_[:, 0, 0], model.label_distributions_
    """,
}
RIGHT = {
    "entropy_queries": """
        from scipy.stats import entropy
        pool = [i for i in range(len(P)) if not labeled[i]]
        return sorted(pool, key=lambda i: entropy(P[i], base=2), reverse=True)[:n]
    """,
    "targeted_queries": """
        def removed(rows):
            seen = cov[np.ix_(rows, rows)] + noise * np.eye(len(rows))
            cross = cov[np.ix_(rows, targets)]
            return np.trace(cross.T @ np.linalg.solve(seen, cross))
        rows = []
        while len(rows) < n:
            rest = set(range(len(cov))) - set(rows)
            rows.append(max(rest, key=lambda j: removed([*rows, j])))
        return np.array(rows)
    """,
    "query_experiment": """
        known, scores = ~np.isnan(partial), []
        for _ in range(n_rounds + 1):
            model = LogisticRegression().fit(X[known], y[known])
            scores.append(np.mean(model.predict(X_test) == y_test))
            known[entropy_queries(model.predict_proba(X), known, batch)] = True
        return np.array(scores)
    """,
    "pool_accuracy": """
        import pandas as pd
        return float(pd.Series(right).groupby(group).transform("mean").mean())
    """,
    "crowd_posterior": """
        R = np.tile(shares, (len(answers), 1))
        for i, m in np.argwhere(answers == answers):
            R[i, int(answers[i, m])] *= (len(shares) - 1) * skills[m] / (1 - skills[m])
            R[i] /= R[i].sum()
        return R.tolist()
    """,
    "learn_skills": """
        for _ in range(n_steps):
            skills = []
            for column in answers.T:
                rows = np.flatnonzero(column == column)
                skills.append(np.mean([0, 1, *R[rows, column[rows].astype(int)]]))
            R = crowd_posterior(answers, np.array(skills), R.sum(0) / R.sum())
        return [skills, R]
    """,
    "labeling_concepts": 'return "dbc"',
}
PARTIAL = {
    "entropy_queries": [
        ("-entropy[pool]", "P.max(axis=1)[pool]", 0.5),
        ("np.where(P > 0, P, 1)", "P", 1.5),
        ("return pool[", "return np.arange(len(P))[", 1.5),
    ],
    "targeted_queries": [
        ("+ noise", "+ noise**2", 1.5),
        ("cov - np.outer(cov[j], cov[j]) / spread[j]", "cov", 1.5),
        ("gains[chosen] = -1", "pass", 3),
    ],
    "query_experiment": [
        ("[model.score(X_test, y_test)]", "[]", 2.5),
        ("~np.isnan(labels)", "~np.isnan(partial)", 1),
        ("partial.copy()", "partial", 2.5),
    ],
    "crowd_posterior": [
        ("(n_classes - 1)", "1", 1.5),
        ("np.log(shares) + ", "", 2.5),
        ("    n_classes =", "    answers = np.nan_to_num(answers)\n    n_classes =", 2),
        (" - scores.max(axis=1, keepdims=True)", "", 2.5),
    ],
    "learn_skills": [
        ("named.sum(axis=(0, 2))", "len(R)", 1.5),
        ("R.mean(axis=0)", "np.ones(R.shape[1]) / R.shape[1]", 2),
        ("range(n_steps)", "range(1)", 2.5),
    ],
}
PASTED = {}
