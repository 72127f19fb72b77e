WRONG = {
    "best_bet_accuracy": [
        (" / weights.sum()", ""),
        ("[pool].mean()", ".mean()"),
        ("chances * np.all", "1.0 * np.all"),
        (" * np.all((worlds == partial) | pool, axis=1)", ""),
    ],
    "agreement_by_chance": [
        ("(sizes - 1)) / (n * (n - 1))", "sizes) / n**2"),
        ("(n * (n - 1))", "n**2"),
        ("np.sum(sizes * (sizes - 1)) / (n * (n - 1))", "1 / len(sizes)"),
    ],
    "cluster_ceiling": [
        ("sum(right) / len(y)", "np.mean(np.divide(right, list(map(len, members))))"),
        ("np.unique(cluster)", "range(cluster.max() + 1) if c in cluster"),
        (
            "y[cluster == c] for c in np.unique(cluster)",
            "cluster[y == c] for c in set(y)",
        ),
    ],
    "widest_allowed_gap": [
        (">= min_rows", "> min_rows"),
        ("np.minimum(on_left, len(x) - on_left)", "on_left"),
        (
            "sorted([x[partial == -1], x[partial == 1]], key=min)",
            "x[partial == -1], x[partial == 1]",
        ),
        ("low.max()", "low.min()"),
        ("(values[1:] + values[:-1]) / 2", "values[:-1] + 1e-3"),
    ],
    "walking_distances": [
        ("np.where(links > 0, links, np.inf)", "links"),
        ("links > 0, links,", "links > 0, 1,"),
        ("np.fill_diagonal(walks, 0)", "pass"),
        ("walks[:, [stop]] + walks[stop]", "np.maximum(walks[:, [stop]], walks[stop])"),
    ],
    "straight_or_walking": [
        ("(along == y)[~labeled]", "along == y"),
        (".any(axis=1)", ".all(axis=1)"),
        ("along, plain)", "along, along)"),
    ],
    "trace_short_cut": [
        (" + 1e-9", ""),
        ("rows[np.argsort(walks[start, rows])]", "rows"),
        ("partial) > 0", "partial) >= 0"),
        ("np.isinf(lengths).all()", "False"),
    ],
    "assumption_concepts": [('"C"', '"A"')],
}
PARTIAL = {
    "best_bet_accuracy": [
        ("chances * np.all", "1.0 * np.all", 1.5),
        (" / weights.sum()", "", 1),
    ],
    "cluster_ceiling": [
        (
            "sum(right) / len(y)",
            "np.mean(np.divide(right, list(map(len, members))))",
            1,
        ),
        ("np.unique(cluster)", "range(cluster.max() + 1) if c in cluster", 1),
    ],
    "widest_allowed_gap": [
        ("(values[1:] + values[:-1]) / 2", "values[:-1] + 1e-3", 2),
        (
            "sorted([x[partial == -1], x[partial == 1]], key=min)",
            "x[partial == -1], x[partial == 1]",
            2,
        ),
        (">= min_rows", "> min_rows", 2.5),
        (" if allowed.any() else None", "", 2.5),
    ],
    "walking_distances": [
        ("np.fill_diagonal(walks, 0)", "pass", 2),
        ("links > 0, links,", "links > 0, 1,", 1),
    ],
    "straight_or_walking": [
        ("(plain == y)[~labeled]", "(plain != y)[~labeled]", 1.5),
        ("walks[:, labeled].argmin", "walks[:, labeled].argmax", 1),
        ("along, plain)", "along, along)", 1.5),
        ("[~labeled]", "", 1.5),
    ],
    "trace_short_cut": [
        (" + 1e-9", "", 0.5),
        ("rows[np.argsort(walks[start, rows])]", "rows", 1.5),
        ("np.isinf(lengths).all()", "False", 1.5),
    ],
}
PASTED = {
    "walking_distances": """
        from scipy.sparse.csgraph import shortest_path
        return shortest_path(links)
    """,
    "straight_or_walking": "return 3 / 7, (6 if np.isinf(walks).any() else 5) / 7",
}
LIBRARY = {
    "walking_distances": """
        from scipy.sparse.csgraph import dijkstra
        return dijkstra(links)
    """,
}
RIGHT = {
    "best_bet_accuracy": """
        seen = partial == partial
        left = [np.array_equal(world[seen], partial[seen]) for world in worlds]
        lean = np.average(worlds[left], axis=0, weights=chances[left])
        return float(1 + np.abs(lean[~seen]).mean()) / 2
    """,
    "agreement_by_chance": """
        from itertools import combinations
        pairs = [a == b for a, b in combinations(y, 2)]
        return sum(pairs) / len(pairs)
    """,
    "cluster_ceiling": """
        import pandas as pd
        return pd.crosstab(cluster, y).max(axis=1).sum() / y.size
    """,
    "widest_allowed_gap": """
        order, gaps = np.argsort(x), []
        x, partial = x[order], partial[order]
        for i in range(min_rows, len(x) - min_rows + 1):
            left, right = set(partial[:i]) & {-1, 1}, set(partial[i:]) & {-1, 1}
            if not left & right and left and right:
                gaps.append((x[i] - x[i - 1], x[i - 1 : i + 1].mean()))
        if gaps:
            return max(gaps)[1]
    """,
    "walking_distances": """
        links[links == 0] = np.inf
        np.fill_diagonal(links, 0)
        best = links
        for _ in links:
            best = (best[:, :, None] + links).min(axis=1)
        return best.tolist()
    """,
    "straight_or_walking": """
        known, scores = np.flatnonzero(labeled), []
        for i in np.flatnonzero(~labeled):
            plain = min(known, key=lambda j: straight[i, j])
            along = min(known, key=lambda j: (walks[i, j], straight[i, j]))
            scores.append([y[plain] == y[i], y[along] == y[i]])
        return np.mean(scores, axis=0)
    """,
    "trace_short_cut": """
        rows, y = range(len(walks)), partial
        pairs = [(walks[a, b], a, b) for a in rows for b in rows if y[a] > y[b]]
        length, a, b = min(pairs)
        if length == np.inf:
            return ()
        on = [i for i in rows if abs(walks[a, i] + walks[i, b] - length) < 1e-9]
        return sorted(on, key=lambda i: walks[b, i])
    """,
    "assumption_concepts": 'return "cad"',
}
