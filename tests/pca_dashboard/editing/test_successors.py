import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pca_dashboard.editing.successors import Places, successors
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.table import Table
from pca_dashboard.view import View

ROWS = 40
NO_ROWS = np.full(ROWS, -1)


def analysis_of(axes, spreads, seed=0):
    """The unscaled table whose components are exactly these axes."""
    noise = np.random.default_rng(seed).normal(size=(ROWS, len(spreads)))
    values = np.linalg.qr(noise - noise.mean(axis=0))[0] * spreads @ axes.T
    nothing = pd.DataFrame(index=range(ROWS))
    table = Table(np.ascontiguousarray(values), [f"v{j}" for j in range(len(axes))], nothing, nothing)
    return Analysis(table, View(scale=False))


@given(st.permutations(range(4)), st.integers(0, 1000))
def test_components_are_found_again_in_any_order(order, seed):
    axes = np.linalg.qr(np.random.default_rng(seed).normal(size=(6, 4)))[0]
    old, new = analysis_of(axes, [8, 4, 2, 1]), analysis_of(axes[:, order], [8, 4, 2, 1], seed=1)
    found = successors(old, new.changed(flip="1"), [0, 1, 2, 3], Places(NO_ROWS, np.arange(6)))
    assert [found[before].index for before in order] == [0, 1, 2, 3]
    assert [found[before].is_mirrored for before in order] == [True, False, False, False]
    assert all(one.is_same and one.congruence == pytest.approx(1) for one in found.values())


@pytest.mark.parametrize(("degrees", "is_same"), [(30, True), (33, False)])
def test_the_congruence_of_a_turned_axis_is_the_cosine_of_the_turn(degrees, is_same):
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    old, new = (
        analysis_of(np.eye(2), [3, 1]),
        analysis_of(np.array([[cosine, -sine], [sine, cosine]]), [3, 1]),
    )
    found = successors(old, new, [0], Places(NO_ROWS, np.arange(2)))[0]
    assert found.congruence == pytest.approx(cosine) and found.is_same == is_same


def test_a_component_is_marked_down_where_the_shared_variables_hold_little_of_it():
    old, new = analysis_of(np.full((8, 1), 8**-0.5), [1]), analysis_of(np.full((2, 1), 2**-0.5), [1], seed=1)
    found = successors(old, new, [0], Places(NO_ROWS, np.array([0, 1, -1, -1, -1, -1, -1, -1])))[0]
    assert found.congruence == pytest.approx(np.sqrt(0.25 / 0.5)) and not found.is_same


def test_shared_samples_tell_a_component_without_any_shared_variable():
    old, new = analysis_of(np.eye(2), [3, 1]), analysis_of(np.eye(2), [1, 3])
    found = successors(old, new, [0], Places(np.arange(ROWS), np.full(2, -1)))[0]
    assert found.index == 1 and found.is_same


def test_among_the_same_samples_every_lost_variable_counts():
    old, new = analysis_of(np.full((8, 1), 8**-0.5), [1]), analysis_of(np.full((4, 1), 0.5), [1], seed=1)
    half = np.array([0, 1, 2, 3, -1, -1, -1, -1])
    assert successors(old, new, [0], Places(NO_ROWS, half))[0].congruence == pytest.approx(1)
    assert successors(old, new, [0], Places(np.arange(ROWS), half))[0].congruence == pytest.approx(0.5**0.5)


def test_two_fair_matches_do_not_part_a_component_from_its_twin(monkeypatch):
    congruences = np.array([[0.9, 0.8], [0.8, 0.1]])
    monkeypatch.setattr("pca_dashboard.editing.successors._congruence_of_loadings", lambda *_: congruences)
    analysis = analysis_of(np.eye(2), [3, 1])
    found = successors(analysis, analysis, [0, 1], Places(NO_ROWS, np.arange(2)))
    assert [(one.index, one.is_same) for one in found.values()] == [(0, True), (1, False)]
