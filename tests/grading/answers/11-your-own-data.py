WRONG = {
    "read_orchard": [
        (', "thousands": "."', ""),
        ('"keep_default_na": False', '"keep_default_na": True'),
        (', "-99"', ""),
        ('dtype={"tree": str}, ', ""),
        ('how="all"', ""),
    ],
    "scale_like_old": [
        ("np.nanmedian", "np.nanmean"),
        ("filled.std(axis=0)", "np.nanstd(old, axis=0)"),
        ("filled.std(axis=0)", "filled.std(axis=0, ddof=1)"),
        ("medians, new)", "np.nanmedian(new, axis=0), new)"),
        ("> 0", ">= 0"),
    ],
    "weigh_words": [
        ("np.sum(counts > 0,", "np.sum(counts,"),
        (">= 2", "> 2"),
        ("(counts > 0) + np.log", "1 + np.log"),
        ("rarity = 1 + ", "rarity = "),
        ("np.where(lengths > 0, lengths, 1)", "lengths"),
    ],
    "cheapest_plan": [
        ("fee + slip * penalty", "fee"),
        ("1 - asking / penalty", "asking / penalty"),
        (".sum()", ".mean()"),
    ],
    "plan_experiment": [
        ("costs[pool]", "costs"),
        ("P[pool]", "P"),
        ("losses, fee)", "losses, fee + losses)"),
        ("classes[P", "np.unique(y)[P"),
    ],
    "attach_guesses": [
        (", index=table.index", ""),
        ("predicted=predicted", "predicted=guesses"),
        ("predicted=predicted", "predicted=predicted, **{label: predicted}"),
    ],
    "own_data_concepts": [('"B"', '"D"')],
}
LIBRARY = {
    "scale_like_old": """
        from sslbook.tables import make_preparer
        old, new = (pd.DataFrame(rows).add_prefix("x") for rows in (old, new))
        return make_preparer(old).fit(old).transform(new)
    """,
    "weigh_words": """
        from sklearn.feature_extraction.text import TfidfTransformer
        kept = counts[:, (counts > 0).sum(axis=0) > 1]
        return TfidfTransformer(sublinear_tf=True).fit_transform(kept)
    """,
}
RIGHT = {
    "read_orchard": """
        def number(field):
            return None if field == "-99" else float(
                field.replace(".", "").replace(",", ".")
            )
        header, *lines = (line.split(";") for line in text.splitlines()[2:])
        rows = [
            (tree, pest.strip("?") or None, number(height), number(apples))
            for tree, pest, height, apples in lines if tree
        ]
        return pd.DataFrame(rows, columns=header).convert_dtypes()
    """,
    "scale_like_old": """
        old, new = pd.DataFrame(old), pd.DataFrame(new)
        old, new = old.fillna(old.median()), new.fillna(old.median())
        return (new - old.mean()) / old.std(ddof=0).replace(0, 1)
    """,
    "weigh_words": """
        from sklearn.preprocessing import normalize
        kept = counts[:, np.count_nonzero(counts, axis=0) > 1]
        rarity = 1 + np.log1p(len(kept)) - np.log1p(np.count_nonzero(kept, axis=0))
        return normalize(np.where(kept, 1 + np.log(kept), 0) * rarity).tolist()
    """,
    "cheapest_plan": """
        threshold = 1 - slip - fee / penalty
        return [threshold, sum(penalty * (1 - max(*p, threshold)) for p in P)]
    """,
    "plan_experiment": """
        totals = np.zeros(3)
        for p, truth, label in zip(P, y, partial):
            if not isinstance(label, str):
                risk, loss = penalty * (1 - max(p)), penalty
                loss *= classes[np.argmax(p)] != truth
                totals += (risk, loss, loss) if risk < fee else (fee, fee, loss)
        return totals
    """,
    "attach_guesses": """
        table["predicted"] = np.where(table[label].isna(), guesses, table[label])
        return table
    """,
    "own_data_concepts": 'return "dcb"',
}
PARTIAL = {
    "read_orchard": [
        ('table.dropna(how="all")', "table", 2.5),
        ('dtype={"tree": str}, ', "", 2.5),
        ('"keep_default_na": False', '"keep_default_na": True', 2),
        (', "thousands": "."', "", 2),
    ],
    "scale_like_old": [
        ("filled.std(axis=0)", "filled.std(axis=0, ddof=1)", 1.5),
        ("np.nanmedian", "np.nanmean", 2),
        ("> 0", ">= 0", 2.5),
    ],
    "weigh_words": [
        (">= 2", "> 2", 2),
        ("rarity = 1 + ", "rarity = ", 1.5),
        ("np.where(lengths > 0, lengths, 1)", "lengths", 2.5),
    ],
    "cheapest_plan": [
        ("1 - asking / penalty", "asking / penalty", 1.5),
        (".sum()", ".mean()", 1),
        ("fee + slip * penalty", "fee", 2.5),
    ],
    "plan_experiment": [
        ("P[pool]", "P", 2),
        ("losses, fee)", "losses, fee + losses)", 2),
        ("losses[pool]", "losses", 2),
    ],
    "attach_guesses": [
        (", index=table.index", "", 1),
        ("predicted=predicted", "predicted=predicted, **{label: predicted}", 1),
    ],
}
PASTED = {
    "weigh_words": """
        from sklearn.feature_extraction.text import TfidfVectorizer
        words = [f"word{m:02}" for m in range(counts.shape[1])]
        texts = [" ".join(np.repeat(words, row)) for row in counts]
        vectorizer = TfidfVectorizer(sublinear_tf=True, min_df=2)
        return vectorizer.fit_transform(texts).toarray()
    """,
}
