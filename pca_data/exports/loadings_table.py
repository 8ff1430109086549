"""The loadings as journals print them. The page, the report and the workbook each set these cells."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Indices, Matrix, Vector, ratio
from pca_data.analysis import Analysis
from pca_data.messages import count, decimals_for, fixed, percent


@dataclass(frozen=True)
class Cell:
    value: str | float = ""
    decimals: int | None = 2
    is_share: bool = False
    bold: bool = False

    @property
    def text(self) -> str:
        if isinstance(self.value, str):
            return self.value
        return percent(self.value) if self.is_share else fixed(self.value, self.decimals)


@dataclass(frozen=True)
class LoadingsTable:
    header: list[str]
    words: list[list[str]]  # the columns of text: the variables' names, and any descriptions
    loadings: Matrix
    communalities: Vector
    cut: float
    footer: list[list[Cell]]
    note: str

    def body(self) -> Iterator[list[Cell]]:
        for index, row in enumerate(self.loadings.tolist()):
            largest = max(map(abs, row))
            cells = [Cell(one, bold=abs(one) == largest) if abs(one) >= self.cut else Cell() for one in row]
            yield [
                *(Cell(column[index]) for column in self.words),
                *cells,
                Cell(float(self.communalities[index])),
            ]


def loadings_table(
    analysis: Analysis, most_rows: int | None = None, most_columns: int | None = None
) -> LoadingsTable:
    """Past `most_rows`, the strongest variables; past `most_columns`, the first components."""
    components, view, model, k = analysis.components, analysis.view, analysis.fit.model, analysis.require_k()
    loadings, names, shares = components.loadings(range(k)), components.names(range(k)), components.shares[:k]
    if view.varimax:
        loadings, names, shares = components.varimax()
    # Over each variable's spread, so that one cut serves whatever its units.
    standardised = ratio(loadings, np.sqrt(model.sum_of_squares / (model.n_samples - view.ddof))[:, None])
    strongest = np.argsort(-(loadings**2).sum(axis=1), kind="stable")[:most_rows]
    order = strongest[_by_component(standardised[strongest])]
    variables = [analysis.variables[i] for i in order]
    described, shown = analysis.table.descriptions, slice(most_columns)
    words = {"Variable": variables, "Description": [described.get(name, "") for name in variables]}
    words = {title: column for title, column in words.items() if any(column)}
    variances = (loadings**2).sum(axis=0)
    sums = {
        "Sum of squared loadings" if view.varimax else "Eigenvalue": [
            Cell(one, decimals_for(variances.max(), 3)) for one in variances.tolist()
        ],
        f"Share of {analysis.fit.quantity}": [Cell(one, is_share=True) for one in shares.tolist()],
        "Cumulative share": [Cell(one, is_share=True) for one in shares.cumsum().tolist()],
    }
    return LoadingsTable(
        header=[*words, *names[shown], "Communality"],
        words=list(words.values()),
        loadings=standardised[order, shown],
        communalities=components.communalities[order],
        cut=view.cut,
        footer=[
            [Cell(title), *[Cell()] * (len(words) - 1), *cells[shown], Cell()]
            for title, cells in sums.items()
        ],
        note=_note(analysis, len(order), len(names[shown])),
    )


def _by_component(loadings: Matrix) -> Indices:
    """Under the component on which each loads most, from the largest down."""
    sizes = np.abs(loadings)
    return np.lexsort((-sizes.max(axis=1), sizes.argmax(axis=1)))


def _note(analysis: Analysis, rows: int, columns: int) -> str:
    view, (n, p) = analysis.view, analysis.x.shape
    rotated = ", rotated by varimax" if view.varimax else ""
    said = [f"Principal components of {count(n, 'sample')}{rotated}."]
    if not view.center or view.scaling != "unit":
        said.append(
            f"Loadings are rescaled to {'correlations' if view.center else 'cosines'} with the components."
        )
    if view.cut:
        said.append(f"Loadings under {view.cut:.2f} in size are left blank.")
    said.append("Each variable's largest is in bold.")
    if rows < p:
        said.append(f"The {rows:,} strongest of {p:,} variables are listed; the workbook has all.")
    if columns < analysis.k:
        said.append(f"The first {columns} of {analysis.k} components are listed; the workbook has all.")
    return " ".join(said)
