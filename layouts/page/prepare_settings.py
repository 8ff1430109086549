"""The side bar's section Prepare: the settings that decide what is fitted."""

from layouts.components import narrowing, settings
from layouts.components.controls import Child, button, hint, more, row, view_button, with_action
from layouts.components.step_list import step_list
from layouts.offered import offered
from pca_dashboard.messages import count, plural
from pca_dashboard.model import needs
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.fit import METHOD_NAMES

MISSING = {"iterative": "Estimate (iterative)", "mean": "Fill with the mean", "drop": "Drop the sample"}
MISSING_HINTS = {
    "iterative": "Keeps every sample, but makes the components look a little stronger.",
    "mean": "Keeps every sample, but weakens correlations and pulls points inwards.",
    "drop": "Imputes nothing, but loses each sample that has a missing value.",
}
SCALINGS = {0: "Standard deviation", 1: "Its square root (Pareto)"}
DIVISORS = {1: "n − 1, as in prcomp", 0: "n, as in FactoMineR"}


def prepare_settings(analysis: Analysis) -> list[Child]:
    """Draw those of the section's parts that apply to this dataset."""
    parts = [
        (needs.variables, _steps),
        (needs.nothing, _left_out_samples),
        (needs.variables, _options),
    ]
    return [control for draw in offered(analysis, parts) for control in draw(analysis)]


def _n_numbers(analysis: Analysis) -> int:
    """Count the numeric variables that the view has not left out. This needs no fit."""
    return int((~analysis.variable_mask(analysis.view.without_variables)).sum())


def _steps(analysis: Analysis) -> list[Child]:
    """Draw Centre, Scale and the list of steps, which act on numbers, and a line on the folded settings."""
    view, n_numbers = analysis.view, _n_numbers(analysis)
    summary = hint(" · ".join(_folded_settings(analysis, n_numbers)))
    if not n_numbers:
        return [summary]
    toggles = row(settings.toggle(view, "center", "Centre"), settings.toggle(view, "scale", "Scale"))
    return [toggles, *step_list(view, n_numbers), summary]


def _folded_settings(analysis: Analysis, n_numbers: int) -> list[str]:
    """Name the settings in force whose controls are out of sight, so that none acts unseen."""
    view, in_force = analysis.view, []
    if n_categories := len(analysis.categories):
        method = METHOD_NAMES["FAMD" if n_numbers else "MCA"]
        in_force.append(f"{method}, with {n_categories:,} {plural(n_categories, 'category', 'categories')}")
    if n_left_out := len(analysis.table.variables) - n_numbers:
        in_force.append(f"{count(n_left_out, 'variable')} left out")
    if n_numbers and view.scaling == "pareto":
        in_force.append("Pareto")
    if view.ddof == 0:
        in_force.append("divisor n")
    return in_force


def _left_out_samples(analysis: Analysis) -> list[Child]:
    """Say how many samples are left out, if any are, with a button that takes them back."""
    n_left_out = int(analysis.row_mask(analysis.view.without_rows).sum())
    undo = view_button("Undo", {"without_rows": "", "show_left_out": None})
    return [with_action(f"{count(n_left_out, 'sample')} left out", undo) if n_left_out else None]


def _options(analysis: Analysis) -> list[Child]:
    """Draw the restrictions in force, the button that chooses variables, and the folded options."""
    view, has_numbers = analysis.view, _n_numbers(analysis) > 0
    folded = narrowing.menus(analysis, has_numbers)
    if has_numbers:
        folded += [
            settings.menu(view, "missing", "Missing values", MISSING),
            hint(MISSING_HINTS[view.missing]),
            settings.menu(view, "pareto", "Scale by", SCALINGS),
        ]
    folded.append(settings.menu(view, "ddof", "Divisor", DIVISORS))
    return [
        *narrowing.in_force(analysis, has_numbers),
        button("choose-variables", "Variables…", className="link"),
        more("more-prepare", folded, "Preparation options"),
    ]
