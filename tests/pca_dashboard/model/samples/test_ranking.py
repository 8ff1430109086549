import numpy as np
import pandas as pd
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pca_dashboard.editing import edits
from pca_dashboard.model.samples.ranking import Ranking, order, ranks
from pca_dashboard.results import sheets
from tests.tables import expected_scores, lapack_pca, measurements, numbers_of


def listed(analysis, sort="", find=""):
    ranking = Ranking.of(analysis)
    return ranking.names(order(ranking, sort, find)).tolist()


def test_the_highest_score_on_the_chosen_component_comes_first(analyse):
    table = measurements()
    scores = lapack_pca(numbers_of(table), 4)[2]
    assert listed(analyse(table, rank_by=4)) == table.name[np.argsort(-scores[:, 3])].tolist()
    assert listed(analyse(table, flip="1")) == table.name[np.argsort(scores[:, 0])].tolist()
    sheet = sheets.ranked(analyse(table, x=2, y=1))
    assert sheet.header == ["name", "site", "Rank by PC2", "PC1", "PC2"]
    best = scores[:, 1].argmax()
    first = next(sheet.rows(slice(1)))
    assert first[:3] == [table.name[best], table.site[best], 1] and np.allclose(first[3:], scores[best, :2])


def test_equal_samples_share_a_rank(analyse):
    found = ranks(Ranking.of(analyse("a,b\n1.5,2\n9,8\n9,8\n4,3\n")))
    assert found.tolist() == [4, 1, 1, 3]


def test_any_order_and_search_agree_with_pandas(analyse):
    table = measurements(25).assign(name=[f"s{i + 1}" for i in range(25)])
    analysis, scores = analyse(table), lapack_pca(numbers_of(table))[2]
    table = table.assign(number=range(25), first=scores[:, 0], second=scores[:, 1]).sort_values(
        "first", ascending=False
    )
    columns = {"sample": "number", "group:site": "site", "score:1": "first", "score:2": "second"}

    @settings(suppress_health_check=list(HealthCheck))
    @given(st.sampled_from(list(columns)), st.booleans(), st.sampled_from(["", "S1", "th", "(", " west "]))
    def agrees(key, ascending, find):
        found = table[[find.strip().lower() in f"{row.name} {row.site}" for row in table.itertuples()]]
        expected = found.sort_values(columns[key], ascending=ascending, kind="stable").name.tolist()
        assert listed(analysis, key if ascending else f"-{key}", find) == expected

    agrees()


def test_new_rows_stand_among_the_samples_without_a_rank_and_are_found_by_name(analyse):
    table, new = measurements(), measurements(5, seed=3).assign(name=list("VWXYZ")).drop(columns="site")
    analysis = analyse(table, rows=analyse(new).origin.id)
    both = pd.concat([table, new])
    scores = expected_scores(numbers_of(table), numbers_of(both))[:, 0]
    assert listed(analysis) == both.name.iloc[np.argsort(-scores)].tolist()
    assert np.isnan(ranks(Ranking.of(analysis))).tolist() == [False] * 60 + [True] * 5
    assert sorted(listed(analysis, "-group:site")[-5:]) == list("VWXYZ")
    view = edits.select_named(analysis, "x")
    assert (view.sample, view.sample_is_new) == (3, True)


def test_only_samples_that_are_at_least_half_measured_are_ranked(analyse):
    table = measurements(40, 6)
    table.loc[0, "m1":] = [70, *[np.nan] * 5]
    table.loc[1, "m4":] = np.nan
    analysis = analyse(table)
    scores = pd.Series(analysis.components.scores([0])[:, 0])
    assert scores.idxmax() == 0
    found = ranks(Ranking.of(analysis))
    assert np.isnan(found[0]) and found[1:].tolist() == scores[1:].rank(ascending=False).tolist()
    assert listed(analysis)[-1] == listed(analysis, "-rank")[-1] == "s1"
    assert listed(analysis, "measured")[:2] == ["s1", "s2"] and listed(analysis, "-score:1")[0] == "s1"
