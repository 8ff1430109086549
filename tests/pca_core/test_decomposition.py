import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from pca_core.decomposition import decompose, leading_count
from pca_core.fit import solvers
from pca_core.fit.lanczos import crowded_eigenpairs, leading_eigenpairs
from pca_core.fit.signs import signs
from tests.pca_core.examples import CEMENT, GRADES, SURVEY, planted, standardized, with_singular_values

SOLVERS = ["qr", "covariance", "gram", "lanczos"]

tables = st.builds(
    lambda n, p, seed: planted(n, p, 2, seed=seed) * np.arange(1, p + 1) + 3,
    st.integers(3, 40),
    st.integers(1, 40),
    st.integers(0, 1000),
)
settings = st.fixed_dictionaries(
    {
        "center": st.booleans(),
        "scaling": st.sampled_from(["none", "unit", "pareto"]),
        "ddof": st.integers(0, 1),
    }
)


def lapack_eigenvalues(x):
    z = x - x.mean(axis=0)
    return np.linalg.svd(z - z.mean(axis=0), compute_uv=False) ** 2 / (len(x) - 1)


def test_grades_match_the_textbook():
    d = decompose(GRADES, scaling="unit")
    assert_allclose(d.explained_ratio, [0.9518791, 0.0344102, 0.0127550, 0.0009556], atol=1e-7)
    assert_allclose(d.scores(GRADES, 2)[0], [-2.161412, 0.414977], atol=1e-6)


def test_survey_matches_the_textbook():
    d = decompose(SURVEY, scaling="unit")
    assert_allclose(d.eigenvalues, [2.430291, 0.961202, 0.464670, 0.143836], atol=1e-6)
    assert_allclose(d.loadings[:, 0], [-0.81519075, -0.27614898, 0.92994761, 0.90812676], atol=1e-8)


def test_cement_matches_the_textbook():
    assert_allclose(decompose(CEMENT).eigenvalues, [517.7969, 67.4964, 12.4054, 0.2372], atol=1e-4)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(("center", "scaling"), [(True, "none"), (True, "unit"), (False, "pareto")])
def test_a_constant_variable_has_no_weight_and_is_rebuilt_exactly(solver, center, scaling):
    x = np.insert(CEMENT, 1, 14.62, axis=1)
    d = decompose(x, center=center, scaling=scaling, solver=solver)
    assert d.constant.tolist() == [False, True, False, False, False]
    assert not d.axes[1].any()
    assert_allclose(d.eigenvalues, decompose(CEMENT, center=center, scaling=scaling).eigenvalues)
    assert (d.reconstruct(d.scores(x, 2))[:, 1] == 14.62).all()


def test_a_constant_variable_takes_part_when_neither_centring_nor_scaling():
    x = np.insert(CEMENT, 1, 14.62, axis=1)
    d = decompose(x, center=False)
    assert_allclose(d.singular_values, np.linalg.svd(x, compute_uv=False))
    assert not d.mean.any()


@given(tables, settings)
def test_singular_values_are_lapacks_and_axes_are_orthonormal(x, options):
    d = decompose(x, **options)
    z = standardized(x, **options)
    assert d.rank == min(len(x) - options["center"], x.shape[1])
    assert_allclose(d.singular_values, np.linalg.svd(z, compute_uv=False)[: d.rank], rtol=1e-9)
    assert_allclose(d.axes.T @ d.axes, np.eye(d.rank), atol=1e-12)
    assert_allclose(d.standardize(x), z, atol=1e-10)
    assert_allclose(d.eigenvalues.sum(), np.sum(z**2) / (len(x) - options["ddof"]))


@given(tables, settings)
def test_all_components_rebuild_the_table(x, options):
    d = decompose(x, **options)
    assert_allclose(d.reconstruct(d.scores(x, d.rank)), x, atol=1e-9)


@given(tables, st.floats(-1e4, 1e4))
def test_row_order_and_offsets_change_nothing(x, offset):
    d = decompose(x, scaling="unit")
    other = decompose(np.random.default_rng(0).permutation(x) + offset, scaling="unit")
    assert_allclose(other.eigenvalues, d.eigenvalues, rtol=1e-6)
    assert_allclose(other.axes, d.axes, atol=1e-6)


@given(tables, settings, st.integers(1, 4))
def test_all_paths_agree_in_signs_too(x, options, k):
    first, *others = (decompose(x, n_components=k, solver=solver, **options) for solver in SOLVERS)
    for d in others:
        assert_allclose(d.eigenvalues, first.eigenvalues, rtol=1e-8)
        assert_allclose(d.axes, first.axes, atol=1e-7)
        assert d.complete == first.complete


@pytest.mark.parametrize("shape", [(700, 400), (400, 700)])
def test_lanczos_converges_by_itself_on_clear_components(shape):
    x = planted(*shape, 3) + 1e6
    exact = decompose(x, scaling="unit", n_components=3, solver="qr")
    found = solvers.by_lanczos(x, exact, 3)
    assert_allclose(found.singular_values, exact.singular_values, rtol=1e-12)
    assert_allclose(found.axes * signs(found.axes), exact.axes, atol=1e-9)


def test_lanczos_finds_repeated_eigenvalues_and_gives_up_on_crowded_ones():
    repeated = np.r_[9.0, 9, 9, np.linspace(0.1, 0, 297)]
    assert_allclose(leading_eigenpairs(lambda v: repeated[:, None] * v, 300, 3, steps=12)[0], 9)
    crowded = np.linspace(1, 2, 300)
    assert leading_eigenpairs(lambda v: crowded[:, None] * v, 300, 3, steps=12) is None


@pytest.mark.parametrize("shape", [(1100, 1000), (1000, 1100)])
def test_components_within_the_noise_are_exact_without_a_full_eigendecomposition(shape, monkeypatch):
    x, eigh, sizes = planted(*shape, 5), np.linalg.eigh, []
    monkeypatch.setattr(np.linalg, "eigh", lambda a, **options: sizes.append(len(a)) or eigh(a, **options))
    d = decompose(x, n_components=50)
    _, values, axes = np.linalg.svd(x - x.mean(axis=0), full_matrices=False)
    assert max(sizes) <= 500
    assert_allclose(d.singular_values, values[:50], rtol=1e-10)
    assert_allclose(d.axes, axes[:50].T * signs(axes[:50].T), atol=1e-7)


@pytest.mark.parametrize("shape", [(420, 400), (400, 420)])
@pytest.mark.parametrize("kind", ["one variable in large units", "rank 3", "an offset", "nine orders"])
def test_a_large_ill_conditioned_table_is_exact_without_qr(shape, kind, monkeypatch):
    monkeypatch.setattr(solvers, "MIN_CROWDED_SIZE", 400)
    monkeypatch.setattr(solvers, "by_qr", None)
    x, rank = planted(*shape, 3) * np.r_[1e7, np.ones(shape[1] - 1)], 6
    if kind == "rank 3":
        x, rank = with_singular_values(*shape, [100, 1, 1e-5]), 3
    if kind == "nine orders":
        x = with_singular_values(*shape, np.logspace(2, -7, 6))
    x += 1e9 * (kind == "an offset")
    d = decompose(x, n_components=6)
    assert (d.rank, d.complete) == (rank, rank < 6)
    assert_allclose(d.eigenvalues, lapack_eigenvalues(x)[:rank], rtol=1e-7)
    assert_allclose(np.cov(d.scores(x, rank).T / np.sqrt(d.eigenvalues)[:, None]), np.eye(rank), atol=1e-5)


@given(st.integers(1, 40), st.integers(0, 20), st.sampled_from([0, 1e-13, 1e-11, 1e-10, 1e-9, 1e-7, 1e-4]))
def test_a_narrow_block_misses_no_copy_of_an_eigenvalue(copies, before, spread):
    values = np.r_[np.linspace(30, 20, before), 9 - spread * np.arange(copies), 5 * 0.8 ** np.arange(1100)]
    found, vectors = crowded_eigenpairs(lambda v: values[:, None] * v, len(values), 30, vectors=550)
    assert_allclose(found, values[:30], rtol=1e-7)
    assert_allclose(vectors.T @ vectors, np.eye(30), atol=1e-10)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("shape", [(1200, 60), (60, 1200)])
@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("orders", [1, 3.4, 7])
def test_accuracy_holds_at_an_offset_and_over_seven_orders(solver, shape, offset, orders):
    x = with_singular_values(*shape, 100 * np.logspace(0, -orders, 8)) + offset
    d = decompose(x, n_components=8, solver=solver)
    assert_allclose(d.eigenvalues, lapack_eigenvalues(x)[:8], rtol=1e-7)
    assert_allclose(d.axes.T @ d.axes, np.eye(8), atol=1e-7)
    assert_allclose(d.scores(x, 8).var(axis=0, ddof=1), d.eigenvalues, rtol=1e-6)
    assert np.abs(d.scores(x, 8).mean(axis=0)).max() < 1e-11


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("shape", [(200, 30), (30, 200)])
def test_rounding_noise_is_no_component(solver, shape):
    d = decompose(planted(*shape, 4, noise=0), n_components=10, solver=solver)
    assert (d.rank, d.complete) == (4, True)


@pytest.mark.parametrize("solver", SOLVERS)
def test_n_samples_give_at_most_n_minus_one_components_at_any_offset(solver):
    assert decompose(planted(5, 30, 2) + 1e9, solver=solver).rank == 4


@pytest.mark.parametrize("solver", SOLVERS)
def test_scaling_undoes_any_units(solver):
    x = SURVEY * [1e-200, 1e-9, 1e150, 1e250]
    d = decompose(x, scaling="unit", solver=solver)
    assert_allclose(d.eigenvalues, [2.430291, 0.961202, 0.464670, 0.143836], atol=1e-6)
    assert_allclose(d.reconstruct(d.scores(x, 4)), x)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("unit", [1e-130, 1e130])
def test_unscaled_eigenvalues_follow_the_units(solver, unit):
    x = planted(200, 60, 2)
    d = decompose(x * unit, n_components=2, solver=solver)
    assert_allclose(d.eigenvalues / unit**2, lapack_eigenvalues(x)[:2])


def test_the_first_entry_wins_a_tie_for_the_sign():
    assert signs(np.array([[-1, 0.5, -1], [1 + 1e-12, -0.6, 1.001]])).tolist() == [-1, -1, 1]


def test_leading_components_keep_their_share_of_the_whole():
    d = decompose(GRADES, scaling="unit", n_components=2)
    assert not d.complete
    assert_allclose(d.explained_ratio, [0.9518791, 0.0344102], atol=1e-7)


def test_scores_come_in_the_order_asked_for():
    d = decompose(SURVEY)
    assert_allclose(d.scores(SURVEY, [2, 1]), d.scores(SURVEY, 3)[:, [2, 1]])


def test_no_components_rebuild_the_means():
    d = decompose(SURVEY, scaling="unit")
    assert_allclose(d.reconstruct(d.scores(SURVEY, 0)), np.tile(SURVEY.mean(axis=0), (16, 1)))


def test_a_read_only_memory_map_is_fitted_as_it_is(tmp_path):
    x = planted(5000, 50, 3)
    np.save(tmp_path / "x.npy", x)
    mapped = np.load(tmp_path / "x.npy", mmap_mode="r")
    d = decompose(mapped, scaling="unit")
    assert type(d.axes) is type(d.mean) is type(d.scores(mapped, 2)) is np.ndarray
    assert_array_equal(d.axes, decompose(x, scaling="unit").axes)


@pytest.mark.parametrize(
    ("shape", "solver", "most"),
    [
        ((40_000, 50), None, 0.5),
        ((40_000, 50), "qr", 0.5),
        ((100, 20_000), None, 1.5),
        ((100, 20_000), "qr", 1.5),
    ],
)
def test_a_fit_needs_little_memory_beyond_the_table(shape, solver, most):
    x = planted(*shape, 10)
    tracemalloc.start()
    decompose(x, scaling="unit", n_components=10, solver=solver).scores(x, 10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < most * x.nbytes


def test_the_shape_chooses_the_path():
    shapes = [(150, 4), (1_000_000, 50), (200, 20_000), (3000, 3000)]
    assert [solvers.choose_solver(n, p, 10) for n, p in shapes] == SOLVERS


def test_only_costly_tables_stop_at_the_leading_components():
    assert [leading_count(*shape) for shape in [(60, 401), (1_000_000, 50), (8, 64_000)]] == [None] * 3
    assert [leading_count(*shape) for shape in [(1000, 18_000), (3000, 3000)]] == [50, 50]


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(
    ("x", "options", "cause"),
    [
        ([[1, 2]], {}, "at least 2 samples"),
        ([1, 2, 3], {}, "rows and columns"),
        ([["a"], ["b"]], {}, "only numbers"),
        ([[1j], [2]], {}, "real numbers"),
        ([[1, 2], [3, np.nan]], {}, r"\(1, 1\) is nan"),
        ([[np.inf, 2], [3, 4]], {}, r"\(0, 0\) is inf"),
        ([[0.1, 2]] * 3, {}, "constant"),
        (SURVEY * 1e200, {}, "too large"),
        (SURVEY * 1e-200, {}, "too small"),
        (SURVEY, {"ddof": 2}, "ddof"),
        (SURVEY, {"scaling": "range"}, "scaling"),
        (SURVEY, {"n_components": 0}, "at least 1"),
    ],
)
def test_bad_input_is_refused_with_its_cause(x, options, cause, solver):
    with pytest.raises(ValueError, match=cause):
        decompose(x, solver=solver, **options)


def test_scores_refuse_other_widths_and_components():
    d = decompose(SURVEY)
    for x, components, cause in (GRADES, 2, "5 variables"), (SURVEY, 5, "0 to 4"), (SURVEY, [-1], "0 to 3"):
        with pytest.raises(ValueError, match=cause):
            d.scores(x, components)
