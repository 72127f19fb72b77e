"""The result of ``diagnose``, as text, as a table and as a plot."""

from base64 import b64encode
from dataclasses import dataclass
from html import escape
from importlib.util import find_spec
from io import BytesIO
from textwrap import fill
from typing import Any, NamedTuple

import pandas as pd

from sslbook.core.arrays import IntArray
from sslbook.evaluation.scoring import class_text

YES, NO, UNKNOWN = "yes", "no", "too few labels to tell"
PLOT_CAPTION = "Dots left of the dashed line beat every supervised candidate."
PLOT_ALT = (
    "A dot for each candidate, at its held-out loss, in a row for each assumption"
)


class Finding(NamedTuple):
    question: str
    answer: str
    evidence: str


@dataclass(frozen=True, repr=False, eq=False)
class Diagnosis:
    """Print it, or show it in a notebook.

    Attributes
    ----------
    findings : dict
        For "smoothness", "clusters", "gap" and "representative": the ``question``,
        the ``answer`` ("yes", "no" or "too few labels to tell") and its ``evidence``.
    method : estimator or None
        The method to try first, unfitted. None if there are too few labels to tell.
    reason : str
        Why.
    farthest : array
        The positions of the unlabeled rows, those furthest from any label first.
    candidates : DataFrame
        The candidates of :class:`~sslbook.SafeSSL`, on which the advice rests.
    auc : float
        How well held-out labels are ranked: the mean area under the ROC curve of each
        class against the rest. NaN if no class has two labels.
    rare_classes : Series
        The share of the labels of each class that is clearly rare.
    wild_rows : array
        The positions of rows with a cell that is absurdly far from all the rest.
    """

    findings: dict[str, Finding]
    method: Any
    reason: str
    farthest: IntArray
    candidates: pd.DataFrame
    auc: float
    rare_classes: pd.Series
    wild_rows: IntArray

    @property
    def remarks(self) -> list[str]:
        """On rare classes and wild rows, if there are any."""
        found = []
        if len(self.rare_classes):
            shares = (
                f"{class_text(name)} ({share:.1%})"
                for name, share in self.rare_classes.items()
            )
            ranked = f" Held-out labels are ranked with an AUC of {self.auc:.2f}."
            found.append(
                f"Rare among the labels: {', '.join(shares)}. A model can be accurate "
                f"and never predict a rare class.{ranked * (self.auc >= 0)} To find "
                'more of it, use SafeSSL(class_weight="balanced"), and give compare '
                'scoring="balanced_accuracy".'
            )
        if n_wild := len(self.wild_rows):
            rows = ", ".join(map(str, self.wild_rows[:10])) + ", …" * (n_wild > 10)
            found.append(
                f"Rows with a cell absurdly far from the rest (from 0): {rows}. "
                "Look for a slip of the keyboard, or a code for a gap."
            )
        return found

    @property
    def advice(self) -> str:
        return (
            self.reason
            if self.method is None
            else f"Try {self.method!r}. {self.reason}"
        )

    def plot(self, ax: Any = None) -> Any:
        """Draw each candidate's held-out loss, by assumption. Needs matplotlib."""
        if ax is None:
            from matplotlib import pyplot

            ax = pyplot.subplots()[1]
        groups = self.candidates.groupby("relies_on")["loss"]
        for name, losses in groups:
            ax.plot(losses, [name] * len(losses), "o", color="#0072b2", alpha=0.5)
        ax.axvline(groups.min()["labels alone"], color="#555555", linestyle="--")
        ax.set(xlabel="held-out loss (lower is better)")
        ax.set(xlim=(0, None), ylim=(-0.5, len(groups) - 0.5))
        return ax

    def __repr__(self) -> str:
        parts = [f"{q} {a.capitalize()}. {why}" for q, a, why in self.findings.values()]
        return "\n".join(
            fill(p, 88, subsequent_indent="    ")
            for p in [*parts, *self.remarks, self.advice]
        )

    def _repr_html_(self) -> str:
        items = "".join(
            f"<li>{escape(q)} <strong>{a.capitalize()}.</strong> {escape(why)}</li>"
            for q, a, why in self.findings.values()
        )
        said = "".join(
            f"<p>{escape(text)}</p>" for text in [*self.remarks, self.advice]
        )
        return f"<ul>{items}</ul>{said}{self._image()}"

    def _image(self) -> str:
        if not find_spec("matplotlib"):
            return ""
        from matplotlib.figure import Figure

        figure, png = Figure(figsize=(4.6, 1.7), layout="constrained"), BytesIO()
        self.plot(figure.subplots())
        figure.savefig(png, format="png", dpi=200, facecolor="white")
        source = f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"
        image = f'<img src="{source}" alt="{PLOT_ALT}" style="width:min(100%,506px)">'
        return f"<figure>{image}<figcaption>{PLOT_CAPTION}</figcaption></figure>"
