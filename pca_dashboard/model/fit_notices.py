"""The notes on a fit and its components: what was done unasked, and what a reader should know of it."""

from collections.abc import Iterator

import numpy as np

from pca_dashboard.messages import component, listing, plural
from pca_dashboard.model.components import Components
from pca_dashboard.model.fit import Fit
from pca_dashboard.notices import Notice, note


def of_fit(fit: Fit) -> Iterator[Notice]:
    """Yield the notes on constant variables, on components that were not computed, and on an MCA."""
    model = fit.model
    # Without centring, a constant variable counts like any other, unless the model gave it no weight.
    unweighted = np.flatnonzero(model.constant & (fit.center | (model.weights == 0)))
    if count := len(unweighted):
        wording = plural(
            count,
            "Gave weight 0 to 1 constant variable: {names}.",
            "Gave weight 0 to {count:,} constant variables: {names}.",
        )
        names = listing((fit.variables[column] for column in unweighted), count)
        yield note("constant_variables", wording, count=count, names=names)
    if not model.complete:
        yield note(
            "leading_components",
            "The table is large, so only its leading {count} components were computed.",
            count=model.rank,
        )
    if fit.method == "MCA":
        yield note(
            "mca",
            "Only categories take part, so this is a multiple correspondence analysis (MCA). Its eigenvalues "
            "are {categories} times those of FactoMineR, whose map stretches the levels away from their "
            "samples.",
            categories=len(fit.recipe.categories),
        )


def of_components(components: Components) -> Iterator[Notice]:
    """Yield the notes on axes that equal eigenvalues leave arbitrary, and on an unfinished rotation."""
    if tied := components.tied:
        yield note(
            "equal_eigenvalues",
            "{names} have equal eigenvalues, so their axes are arbitrary. Another program, or an exported "
            "script, may choose others.",
            names=listing(map(component, tied)),
        )
    if components.rotation and not components.rotation.converged:
        yield note(
            "rotation_not_converged",
            "The rotation had not fully converged when it was stopped. Keep fewer components.",
        )
