from layouts.components.sample_grids import ranking_grid
from pca_dashboard.model.samples.estimates import measured_percent
from tests.stored import context_of
from tests.tables import measurements, with_a_sparse_row


def test_the_ranking_shows_shares_and_explains_a_missing_rank_only_with_gaps(analyse):
    complete, found = (
        ranking_grid(context_of(analyse(table), is_owner=True))
        for table in (measurements(), with_a_sparse_row())
    )
    assert "Measured" not in [column.title for column in complete.columns] and not complete.note
    before, last = found.rows(58, 60)["rowData"]
    assert before["c0"] == "59" and [last["c0"], last["c1"], last["c2"]] == ["–", "s1", "20%"]
    assert "under half" in found.note and "1 sample" in found.note


def test_a_share_is_never_rounded_up_to_complete_or_to_a_half():
    assert list(map(measured_percent, [1, 0.9999, 0.499, 1 - 71 / 100])) == ["100%", "99%", "49%", "29%"]
