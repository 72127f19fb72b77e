WRONG = {
    "must_link_groups": [
        ("group[group == group[j]]", "group[j]"),
        ("group == group[j]", "group == j"),
        ("np.arange(n)", "np.zeros(n, int)"),
    ],
    "cop_assignment": [
        ("np.vstack([cannot, cannot[:, ::-1]])", "cannot"),
        ("squared[members].sum(axis=0)", "squared[row].copy()"),
        ("taken[taken >= 0]", "taken"),
        ("in range(len(group))", "in np.argsort(group)"),
        ("return None", "pass"),
    ],
    "cop_kmeans": [
        ("range(n_rounds)", "range(n_rounds + 1)"),
        ("in np.unique(labels)", "in range(len(centers))"),
        ("(X[:, None] - centers) ** 2", "np.abs(X[:, None] - centers)"),
        ("group, cannot)", "group, cannot[:0])"),
    ],
    "obedience_prices": [
        (" - a.min() - b.min()", ""),
        ("extra[together].min()", "extra.diagonal()[[a.argmin(), b.argmin()]].min()"),
        ("extra[~together].min()", "extra[~together].min() / 2"),
    ],
    "broken_shares": [
        ("len(y), 1", "len(y), 0"),
        ("~together[must]", "together[must]"),
        ("together[~must]", "together & ~must"),
    ],
    "welding_link": [
        ("np.argmin(scatters)", "np.argmax(scatters)"),
        (
            "np.argmin(scatters)",
            "np.sum(np.diff(X[must], axis=1) ** 2, (1, 2)).argmax()",
        ),
        ("np.argmin(scatters)", "must[np.argmin(scatters)]"),
    ],
    "clustering_concepts": [('"B"', '"D"')],
}
LIBRARY = {
    "must_link_groups": """
        from sslbook.clustering.constraints import linked_groups, read_pairs
        must, none = read_pairs("must", must, n), read_pairs("cannot", None, n)
        return linked_groups(must, none, np.full(n, -1))
    """,
    "cop_assignment": """
        return sslbook.clustering.improve(squared, np.eye(len(group)), 0 * group[:0])
    """,
    "cop_kmeans": "return ConstrainedKMeans(len(centers)).fit_predict(X), centers",
    "broken_shares": """
        from sklearn.metrics import pair_confusion_matrix
        return pair_confusion_matrix(y, labels)[0]
    """,
}
RIGHT = {
    "must_link_groups": """
        parent = list(range(n))
        def root(i):
            return i if parent[i] == i else root(parent[i])
        for i, j in must:
            parent[root(i)] = root(j)
        return [100 + root(i) for i in range(n)]
    """,
    "cop_assignment": """
        chosen = {}
        for g in dict.fromkeys(group):
            taken = {chosen.get(h) for p in group[cannot] if g in p for h in p}
            free = set(range(squared.shape[1])) - taken
            if not free:
                return None
            chosen[g] = min(free, key=lambda c: squared[group == g, c].sum())
        return [chosen[g] for g in group]
    """,
    "cop_kmeans": """
        from scipy.spatial.distance import cdist
        for _ in range(n_rounds):
            z = cop_assignment(cdist(X, centers, "sqeuclidean"), group, cannot)
            if z is None:
                return
            for c in set(z):
                centers[c] = X[z == c].mean(0)
        return [list(z), centers]
    """,
    "obedience_prices": """
        a -= min(a)
        b -= min(b)
        apart = min(np.sort(a)[1], np.sort(b)[1]) if a.argmin() == b.argmin() else 0
        return [min(a + b), apart]
    """,
    "broken_shares": """
        import pandas as pd
        table = pd.crosstab(y, labels).to_numpy()
        both, must, near, every = (
            np.sum(g * (g - 1)) for g in (table, table.sum(1), table.sum(0), len(y))
        )
        return [1 - both / must, (near - both) / (every - must)]
    """,
    "welding_link": """
        def explained(link):
            group = must_link_groups(len(X), must[np.arange(len(must)) != link])
            same = group[:, None] == group
            return np.sum((same @ X / same.sum(1)[:, None]) ** 2)
        return max(range(len(must)), key=explained)
    """,
    "clustering_concepts": 'return "dab"',
}
PARTIAL = {
    "cop_assignment": [
        ("squared[members].sum(axis=0)", "squared[row].copy()", 2.5),
        ("in range(len(group))", "in np.argsort(group)", 2.5),
        ("return None", "pass", 3),
    ],
    "cop_kmeans": [
        ("range(n_rounds)", "range(n_rounds + 1)", 1),
        ("range(n_rounds)", "range(1)", 2),
        ("in np.unique(labels)", "in range(len(centers))", 2.5),
        ("return None", "break", 2.5),
    ],
    "obedience_prices": [
        ("extra[together].min()", "extra[together].min() / 2", 1.5),
        ("extra[~together].min()", "extra[~together].min() / 2", 1.5),
    ],
    "broken_shares": [
        ("len(y), 1", "len(y), 0", 1.5),
        ("together[~must]", "together & ~must", 1.5),
    ],
}
PASTED = {}
