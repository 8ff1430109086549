"""The loadings as journals print them. The page, the report and the workbook all show these cells."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Indices, Mask, Matrix, Vector
from pca_core.inference.items import scoring_key
from pca_dashboard.messages import count, decimals_for, fixed, percent, plural
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.fit import METHOD_NAMES
from pca_dashboard.model.variables.loading_order import by_loading
from pca_dashboard.model.variables.questionnaire import alphas, rating_scale, shows_alpha
from pca_dashboard.prepare.steps import DropIncomplete

LEVEL_LOADINGS = "A level's loading weighs how far out its samples lie by the root of how common it is."


@dataclass(frozen=True)
class Cell:
    """One cell of the loadings table: a text, or a number and the way to print it."""

    value: str | float = ""
    decimals: int | None = 2  # None if the number needs an exponent
    is_share: bool = False
    bold: bool = False

    @property
    def text(self) -> str:
        """The cell as it is printed."""
        if isinstance(self.value, str):
            return self.value
        return percent(self.value) if self.is_share else fixed(self.value, self.decimals)


@dataclass(frozen=True)
class LoadingsTable:
    """The variables in order of their loadings, with a footer about the components and a note."""

    header: list[str]
    words: list[list[str]]  # the columns of text: the variables' names, and any descriptions
    loadings: Matrix
    is_blank: Mask  # whether each loading is under the view's cut
    decimals: int | None  # of the loadings; None if they need an exponent
    communalities: Vector
    footer: list[list[Cell]]
    note: str

    def body(self) -> Iterator[list[Cell]]:
        """Yield each variable's row: its text, its loadings with the largest in bold, its communality."""
        for index, row in enumerate(self.loadings.tolist()):
            largest = max(map(abs, row))
            cells = [
                Cell() if is_blank else Cell(one, self.decimals, bold=abs(one) == largest)
                for one, is_blank in zip(row, self.is_blank[index], strict=True)
            ]
            yield [
                *(Cell(column[index]) for column in self.words),
                *cells,
                Cell(float(self.communalities[index])),
            ]


def loadings_table(
    analysis: Analysis, most_rows: int | None = None, most_columns: int | None = None
) -> LoadingsTable:
    """Return the loadings table, with the structure matrix in it if the view asks for that.

    Past `most_rows` it lists the strongest variables, and past `most_columns` the first components. None
    means no limit.
    """
    components, view = analysis.components, analysis.view
    kept = list(range(analysis.require_k()))
    shown = slice(most_columns)
    names = components.names(kept[shown])
    pattern = components.loadings(kept)
    order = by_loading(pattern, most_rows, most_columns)
    is_reversed = (scoring_key(pattern).sum(axis=1) < 0)[order] & shows_alpha(components)
    words = _text_columns(analysis, order, is_reversed)
    entries = components.structure(kept) if view.structure else pattern
    padding = [Cell()] * (len(words) - 1)
    return LoadingsTable(
        header=[*words, *names, "Communality"],
        words=list(words.values()),
        loadings=entries[order, shown],
        is_blank=np.abs(components.standardized(entries)[order, shown]) < view.cut,
        decimals=2 if analysis.fit.is_standardized else decimals_for(np.abs(entries).max(), 3),
        communalities=components.communalities[order],
        footer=[[Cell(title), *padding, *cells, Cell()] for title, cells in _footer(analysis, kept[shown])],
        note=_note(analysis, len(order), len(names), bool(is_reversed.any())),
    )


def _text_columns(analysis: Analysis, order: Indices, is_reversed: Mask) -> dict[str, list[str]]:
    """Return the columns of the listed variables' names and descriptions, by heading, unless one is empty."""
    names = [analysis.variables[index] for index in order]
    columns = {
        "Variable": [
            f"{name} (R)" if marked else name for name, marked in zip(names, is_reversed, strict=True)
        ],
        "Description": [analysis.table.descriptions.get(name, "") for name in names],
    }
    return {heading: column for heading, column in columns.items() if any(column)}


def _footer(analysis: Analysis, shown: list[int]) -> Iterator[tuple[str, list[Cell]]]:
    """Yield the title and the cells of each row under the loadings, for the shown components."""
    components = analysis.components
    variances = components.variances[shown]
    shares = components.shares[shown]
    if components.is_oblique:
        title = "Variance"
    elif components.rotated:
        title = "Sum of squared loadings"
    else:
        title = "Eigenvalue"
    yield title, [Cell(one, decimals_for(variances.max(), 3)) for one in variances.tolist()]
    yield f"Share of {analysis.fit.quantity}", [Cell(one, is_share=True) for one in shares.tolist()]
    yield "Cumulative share", [Cell(one, is_share=True) for one in shares.cumsum().tolist()]
    if shows_alpha(components):
        yield (
            "Cronbach's α",
            [Cell("–" if np.isnan(one) else one) for one in alphas(components)[shown].tolist()],
        )
    if components.is_oblique:
        yield "Component correlations", list(map(Cell, components.names(shown)))
        for j, row in enumerate(components.intercorrelations(shown).tolist()):
            yield components.name(j), [Cell(r) if i <= j else Cell() for i, r in enumerate(row)]


def _about_the_cut(analysis: Analysis) -> str:
    """Return the sentence on blank cells.

    The cut is relative to each variable's spread, so one cut serves any units of measurement.
    """
    fit = analysis.fit
    cut = f"{analysis.view.cut:.2f}"
    if fit.is_standardized:
        return f"Loadings under {cut} in size are left blank."
    spread = "standard deviation" if fit.center else "root mean square"
    said = f"Loadings under {cut} times their variable's {spread} are left blank."
    return f"{said} For a level, the cut is {cut} itself." if fit.recipe.categories else said


def _about_gaps(analysis: Analysis) -> list[str]:
    """Return the sentences on missing cells: how many there were, and how they were treated."""
    prepared, fit = analysis.prepared, analysis.fit
    for step in prepared.steps:
        if isinstance(step, DropIncomplete) and step.missing_cells:
            wording = plural(
                step.dropped_rows,
                "1 further sample was left out for missing cells ({cells:,} in all).",
                "{rows:,} further samples were left out for missing cells ({cells:,} in all).",
            )
            return [wording.format(rows=step.dropped_rows, cells=step.missing_cells)]
    if not prepared.filled_cells:
        return []
    cells = len(fit.x) * len(fit.numbers)
    method = "by iterative PCA" if analysis.view.missing == "iterative" else "with their variables' means"
    said = [f"Missing cells ({prepared.filled_cells:,} of {cells:,}) were imputed {method}."]
    if shows_alpha(analysis.components):
        said.append("Cronbach's α uses the measured answers alone, pair by pair.")
    return said


def _note(analysis: Analysis, rows: int, columns: int, has_reversed: bool) -> str:
    """Return the note under a table that lists so many variables (rows) and components (columns)."""
    view, fit, components = analysis.view, analysis.fit, analysis.components
    n, p = analysis.x.shape
    rotated = f", rotated by {components.method} with Kaiser normalisation" if components.rotated > 1 else ""
    said = [f"{METHOD_NAMES[fit.method]} of {count(n, 'sample')}{rotated}."]
    said += _about_gaps(analysis)
    if components.is_oblique:
        said.append(
            "This is the structure matrix: how each variable goes with each component."
            if view.structure
            else "This is the pattern matrix: each component's weight, with the others held fixed."
        )
    if not fit.is_standardized:
        said.append(
            "Loadings are in the units in which the variables were analysed, and are not correlations."
        )
    if fit.recipe.categories:
        said.append(LEVEL_LOADINGS)
    if view.cut:
        said.append(_about_the_cut(analysis))
    said.append("Each variable's largest is in bold.")
    if has_reversed:
        said.append("(R) marks an item that runs against its component, and is reversed for α.")
    if rating_scale(analysis.prepared_table) and not shows_alpha(components):
        said.append("Cronbach's α is given under a rotation, or for a single component.")
    if rows < p:
        said.append(f"The {rows:,} strongest of {p:,} variables are listed; the workbook has all.")
    if columns < analysis.k:
        said.append(f"The first {columns} of {analysis.k} components are listed; the workbook has all.")
    return " ".join(said)
