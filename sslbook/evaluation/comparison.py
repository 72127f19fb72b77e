"""The result of ``compare``: a table and a learning-curve plot."""

from dataclasses import dataclass
from html import escape
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from sslbook.evaluation.scoring import ACCURACY, Scorer, class_text

UNEVEN = 1.5  # the commonest class over the rarest
CLASSES_SHOWN = 3


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """Scores of several methods. Print it, or show it in a notebook, for a table.

    The intervals are Student's t intervals of the mean over the splits. They cover
    the luck of which rows were labeled, not that of which data set was collected.
    Over the folds of a cross-validation they are widened, as Nadeau and Bengio (2003)
    propose. For accuracy they are never under 3 / (predictions scored), the error
    rate that so few could miss. Recall, F1, AUC and their like have the same floor,
    counted in rows of the positive or the rarest class.

    With one label count, the paired gains are printed too. Beneath the table is
    what guessing would score and, if one class has over 1.5 times the labels of
    another, the recall of each class, or of the three that fare worst.

    Attributes
    ----------
    scores : DataFrame
        One row a fit: ``method``, ``n_labeled``, ``split``, and the score under
        its name, such as ``accuracy`` or ``r2``.
    baseline : str or None
        The method that gains are measured from.
    guessing : Series
        By label count, the score of always predicting the commonest class of y,
        with the class shares as probabilities; or, for regressors, the mean of y.
    recall : DataFrame, or None for regressors
        The share of each class's scored rows that were predicted right, with a row
        for each label count and method. NaN for a class that was never scored.
    class_counts : Series, or None for regressors
        How many labels y has of each class.
    """

    scores: pd.DataFrame
    baseline: str | None = None
    n_scored: float = np.inf  # at each label count, over all its splits
    cross_validated: bool = False
    scorer: Scorer = ACCURACY
    guessing: pd.Series | None = None
    recall: pd.DataFrame | None = None
    class_counts: pd.Series | None = None

    @property
    def mean(self) -> pd.DataFrame:
        """Mean score, with a row a label count and a column a method."""
        return self._by_split.groupby("n_labeled").mean()

    @property
    def margin(self) -> pd.DataFrame:
        """Half the width of the 95% interval around each mean."""
        return self._margin(self._by_split)

    @property
    def gain(self) -> pd.DataFrame:
        """Each other method's mean score minus the baseline's."""
        return self._differences.groupby("n_labeled").mean()

    @property
    def gain_margin(self) -> pd.DataFrame:
        """Half the width of its 95% interval, from differences split by split."""
        return self._margin(self._differences)

    def table(self, decimals: int | None = None) -> pd.DataFrame:
        """Each mean and its interval as text; for accuracy and its like, in percent."""
        return self._as_text(self.mean, self.margin, decimals)

    def gain_table(self) -> pd.DataFrame:
        """Each gain and its interval as text, in the units of ``table``."""
        return self._as_text(self.gain, self.gain_margin, sign="+")

    def plot(self, ax: Any = None) -> Any:
        """Draw the score against the number of labels. Needs matplotlib."""
        if ax is None:
            from matplotlib import pyplot

            ax = pyplot.subplots()[1]
        mean, margin = self._unit * self.mean, self._unit * self.margin
        counts = np.asarray(mean.index)
        for name, marker in zip(mean.columns, cycle("os^Dvp")):
            ax.errorbar(
                counts, mean[name], margin[name], marker=marker, capsize=3, label=name
            )
        ylabel = self.scorer.title + (" (%)" if self.scorer.in_percent else "")
        ax.set(xscale="log", xlabel="labeled rows", ylabel=ylabel)
        ax.set_xticks(counts, map(str, counts))
        ax.minorticks_off()
        ax.legend()
        return ax

    @property
    def _n_splits(self) -> int:
        return self.scores["split"].nunique()

    @property
    def _by_split(self) -> pd.DataFrame:
        by_fit = self.scores.set_index(["n_labeled", "split", "method"])
        return by_fit[self.scorer.name].unstack()[self.scores["method"].unique()]

    @property
    def _differences(self) -> pd.DataFrame:
        if self.baseline is None:
            raise ValueError(
                "None of the methods is supervised. Add one, such as "
                "LogisticRegression(), or name the baseline= in compare."
            )
        others = self._by_split
        return others.sub(others.pop(self.baseline), axis="index")

    def _margin(self, values: pd.DataFrame) -> pd.DataFrame:
        n = self._n_splits
        margin = values.groupby("n_labeled").sem() * stdtrit(n - 1, 0.975)
        if self.cross_validated:
            margin *= np.sqrt(1 + n / (n - 1))
        if not self.scorer.is_share:
            return margin
        return margin.clip(min(3 / self.n_scored, 1), 1)

    @property
    def _unit(self) -> int:
        return 100 if self.scorer.in_percent else 1

    def _number(self, score: float, decimals: int | None = None, sign: str = "") -> str:
        if decimals is None and self.scorer.in_percent:
            decimals = 1
        elif decimals is None:  # enough for three digits of the best score
            size = max(abs(self.mean.max(axis=None)), self.margin.min(axis=None))
            decimals = max(0, 2 - int(np.floor(np.log10(size or 0.1))))
        return f"{self._unit * score:{sign}z.{decimals}f}"

    def _as_text(
        self,
        mean: pd.DataFrame,
        margin: pd.DataFrame,
        decimals: int | None = None,
        sign: str = "",
    ) -> pd.DataFrame:
        text = mean.map(self._number, decimals=decimals, sign=sign) + " ± "
        text += margin.map(self._number, decimals=decimals)
        return text.rename_axis(index="labels", columns=None)

    @property
    def _caption(self) -> str:
        parts = "folds" if self.cross_validated else "splits"
        over = f"{self._n_splits} {parts}"
        title = self.scorer.title + (" in percent" if self.scorer.in_percent else "")
        return f"{title[0].upper()}{title[1:]}: mean over {over} ± its 95% interval"

    def _flat_table(self) -> pd.DataFrame:
        """The table for display, turned whichever way is narrower."""
        table = self.table()
        if table.shape[1] > table.shape[0]:
            table = table.T.add_suffix(" labels").rename_axis("method", axis="index")
            if table.shape[1] == 1 and self.baseline is not None:
                gains = self.gain_table().iloc[0]
                table["paired gain"] = gains.reindex(table.index, fill_value="baseline")
        return table.rename_axis(columns=None).reset_index(allow_duplicates=True)

    def _guessing_line(self) -> str:
        if self.guessing is None or not np.isfinite(self.guessing).all():
            return ""
        counts = self.class_counts
        guess = "the mean" if counts is None else "the commonest class"
        if self.scorer.needs and counts is not None:
            guess = "the class shares"
        ends = self._number(self.guessing.min()), self._number(self.guessing.max())
        return f"Always guessing {guess}: {' to '.join(dict.fromkeys(ends))}"

    def _recall_table(self) -> tuple[str, pd.DataFrame] | None:
        """A caption and a table, if the classes are uneven enough to hide a failure."""
        counts, recall = self.class_counts, self.recall
        if counts is None or recall is None or counts.max() <= UNEVEN * counts.min():
            return None
        caption = "Recall in percent, by class"
        if len(counts) > CLASSES_SHOWN:
            caption = (
                f"Recall in percent, worst {CLASSES_SHOWN} of {len(counts)} classes"
            )
            worst = np.argsort(recall.min().to_numpy(), kind="stable")[:CLASSES_SHOWN]
            recall = recall.iloc[:, worst]
        table = recall.map(
            lambda share: "–" if np.isnan(share) else f"{100 * share:.1f}"
        )
        table = table.rename(columns=_short).rename_axis(["labels", "method"])
        if len(self.mean) == 1:
            table = table.droplevel("labels")
        return caption, table.reset_index(allow_duplicates=True)

    def __repr__(self) -> str:
        table = self._flat_table().to_string(index=False)
        lines = [self._caption, table, self._guessing_line()]
        if recall := self._recall_table():
            lines += [f"\n{recall[0]}", recall[1].to_string(index=False)]
        return "\n".join(filter(None, lines))

    def _repr_html_(self) -> str:
        html = _as_html(self._caption, self._flat_table())
        if line := self._guessing_line():
            html += f"\n<p>{escape(line)}</p>"
        if recall := self._recall_table():
            html += f"\n{_as_html(*recall)}"
        return html


def _as_html(caption: str, table: pd.DataFrame) -> str:
    html = table.to_html(index=False, border=0)
    return html.replace("<thead>", f"<caption>{escape(caption)}</caption><thead>", 1)


def _short(name: Any) -> str:
    """A class's name, cut in the middle if it would make a table too wide."""
    text = class_text(name)
    return text if len(text) <= 12 else f"{text[:6]}…{text[-5:]}"
