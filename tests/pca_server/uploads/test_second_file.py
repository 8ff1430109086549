"""A file that is read like another, and new rows that belong to their dataset."""

import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_dashboard.results.sheets import SHEETS
from pca_server.api.exports import BUNDLES
from pca_server.store.backup import back_up
from tests.pca_server.uploads.second_file import all_a_viewer_gets, csv, project
from tests.pca_server.visitor import text_of
from tests.tables import expected_scores, measurements, numbers_of

FIRST, SECOND = measurements(), measurements(6, seed=5)


def with_secrets(table):
    rows = np.arange(len(table))
    return table.assign(Salary=7654321 + rows % 7 * 0.5, Diagnosis=np.where(rows % 2, "gout", "measles"))


def exports(visitor, id, query):
    names = [*BUNDLES, *(f"{sheet}.csv" for sheet in SHEETS)]
    replies = [visitor.get(f"/api/datasets/{id}/export/{name}?{query}&clusters=2") for name in names]
    assert {reply.status for reply in replies} == {200}
    return " ".join(reply.unpacked for reply in replies)


@pytest.mark.parametrize("swapped", [False, True])
def test_what_the_first_file_does_not_show_the_second_does_not_either(visitor, swapped):
    def saved(table):
        return csv(table.set_index("name").T, index=True) if swapped else csv(table)

    first, token = visitor.upload(saved(with_secrets(FIRST)), f"transpose={swapped:d}")
    first = visitor.reread(first, token, roles={"Salary": "ignored", "Diagnosis": "ignored"})
    later = with_secrets(SECOND).assign(Bonus=8765432.5).rename(columns={"Salary": "SALARY", "m2": "M2"})
    second, token = visitor.upload(saved(later), f"new_rows=1&like={first}")
    for id in (second, visitor.reread(second, token, missing_codes=["-1"])):
        seen = all_a_viewer_gets(visitor, id) + all_a_viewer_gets(visitor, first, f"rows={id}")
        seen += exports(visitor, first, f"rows={id}")
        assert not [word for word in ("SALARY", "765432", "Diagnosis", "measles", "Bonus") if word in seen]
        assert visitor.pca(id).json["variables"] == ["m1", "M2", "m3", "m4", "m5"]


def test_reading_like_a_dataset_tells_nothing_of_its_ignored_columns(visitor):
    first, _ = visitor.upload(csv(with_secrets(FIRST)), "ignore=Salary&ignore=Diagnosis")
    for content in (csv(SECOND), b"x,y\n1.5,2\n"):
        made = visitor.send(content, f"new_rows=1&like={first}").json
        seen = text_of([made, visitor.page(f"/d/{made['id']}", "tab=data", made["owner_token"])])
        assert "m1" in seen and "Salary" not in seen and "Diagnosis" not in seen


def test_share_names_what_other_rows_reveal_and_warns_their_owner(visitor):
    first, token = visitor.upload(csv(with_secrets(FIRST)), "ignore=Salary&ignore=Diagnosis")
    unrelated, _ = visitor.upload(csv(with_secrets(SECOND)))
    header = text_of(visitor.page(f"/d/{first}", f"rows={unrelated}", token)["header"])
    assert "the new rows show Salary and Diagnosis" in header and "every value of 6 variables" in header


def test_the_first_files_missing_code_applies(visitor):
    first, _ = visitor.upload(csv(FIRST), "missing_code=-999")
    found = project(visitor, first, csv(SECOND.assign(m2=[-999, *SECOND.m2[1:]])))
    assert max(found["t2"]) < 10 and "Filled 1 missing cell" in str(found["notes"])


@pytest.mark.parametrize(
    ("saved_first", "options", "saved_second"),
    [
        ({"sep": "\t", "decimal": ","}, "decimal=,", {"sep": "\t", "decimal": ","}),
        ({"sep": ";", "decimal": ","}, "", {"sep": "\t", "decimal": ","}),
        ({"sep": ";", "decimal": ","}, "decimal=,&separator=;", {}),
        ({}, "", {"sep": ";", "decimal": ","}),
    ],
)
@pytest.mark.parametrize("rows", [1, 6])
def test_a_doubtful_decimal_mark_is_the_first_files(visitor, saved_first, options, saved_second, rows):
    fitted, new = FIRST.round(3), SECOND[:rows].round(3)
    first, _ = visitor.upload(csv(fitted, float_format="%.3f", **saved_first), options)
    found = project(visitor, first, csv(new, float_format="%.3f", **saved_second))
    assert_allclose(found["scores"], expected_scores(numbers_of(fitted), numbers_of(new)))


def turned(table, **options):
    return csv(table.drop(columns="site").set_index("name").T, **{"index": True, **options})


def bare(table):
    return csv(table.iloc[:, 2:], header=False)


def titled(table):
    return b"Results of the month\nby the lab\n" + csv(table)


@pytest.mark.parametrize(
    ("saved_first", "options", "saved_second"),
    [
        (turned, "transpose=1", turned),
        (turned, "transpose=1", csv),
        (csv, "", turned),
        (lambda table: turned(table, index=False, header=False), "transpose=1", bare),
        (bare, "", bare),
        (lambda table: csv(table, header=False), "", bare),
        (bare, "", lambda table: csv(table, header=False)),
        (titled, "skip=2&header=1", titled),
        (titled, "skip=2&header=1", csv),
        (csv, "", titled),
    ],
)
@pytest.mark.parametrize("rows", [1, 6])
def test_new_rows_are_found_in_the_first_files_layout_or_in_their_own(
    visitor, saved_first, options, saved_second, rows
):
    found = project(visitor, visitor.upload(saved_first(FIRST), options)[0], saved_second(SECOND[:rows]))
    assert_allclose(found["scores"], expected_scores(numbers_of(FIRST), numbers_of(SECOND[:rows])))


@pytest.mark.parametrize("encoding", ["cp949", "utf-8"])
def test_a_short_file_takes_the_first_ones_encoding_unless_it_is_unicode(visitor, encoding):
    first, _ = visitor.upload(csv(FIRST.assign(name="서울 " + FIRST.name), "cp949"), "encoding=euc-kr")
    assert project(visitor, first, csv(SECOND[:1].assign(name="김"), encoding))["samples"] == ["김"]


def test_the_first_files_sheet_is_read_where_there_is_one_of_that_name(visitor):
    def workbook(**sheets):
        with pd.ExcelWriter(file := io.BytesIO()) as book:
            for name, table in sheets.items():
                table.to_excel(book, sheet_name=name, index=False)
        return file.getvalue()

    first, _ = visitor.upload(workbook(old=SECOND, data=FIRST), "sheet=data")
    for content in (workbook(old=FIRST, data=SECOND), workbook(june=SECOND), csv(SECOND)):
        assert len(project(visitor, first, content)["samples"]) == 6


@pytest.mark.parametrize("name", ["{} nm", "{}"])
@pytest.mark.parametrize("like", [False, True])
def test_a_single_spectrum_is_projected(visitor, name, like):
    spectra = np.random.default_rng(0).normal(size=(21, 40)).round(4)
    table = pd.DataFrame(spectra, columns=[name.format(900 + 2 * j) for j in range(40)]).rename("G{}".format)
    first, _ = visitor.upload(csv(table[:20], index=True))
    second, _ = visitor.upload(csv(table[20:], index=True), "new_rows=1" + f"&like={first}" * like)
    found = visitor.get(f"/api/datasets/{first}/projection?rows={second}").json
    assert found["samples"] == ["G20"]
    assert_allclose(found["scores"], expected_scores(spectra[:20], spectra[20:]))


def test_a_file_with_other_columns_is_a_draft_that_names_both_sets(visitor):
    reply = visitor.send(b"x,y\n1.5,2\n3,4\n", f"new_rows=1&like={visitor.upload(csv(FIRST))[0]}")
    assert reply.status == 422 and "“x” and “y”" in reply.error and "“m1”" in reply.error
    assert visitor.send(csv(SECOND), "like=unknown").status == 404


def test_a_file_without_names_that_lacks_a_column_is_not_swapped_to_make_it_fit(visitor):
    reply = visitor.send(
        bare(SECOND[:5].drop(columns="m2")), f"new_rows=1&like={visitor.upload(bare(FIRST))[0]}"
    )
    assert reply.status == 422 and "it has 5 variables, and this one has 4" in reply.error


def test_no_export_holds_an_id_or_a_token(visitor):
    first, token = visitor.upload(csv(FIRST))
    second, its_token = visitor.upload(csv(SECOND), f"name=later.csv&new_rows=1&like={first}")
    written = exports(visitor, first, f"rows={second}")
    assert "later.csv" in written and not [one for one in (first, token, second, its_token) if one in written]


def test_new_rows_go_with_their_dataset_and_a_file_that_was_only_read_like_it_stays(visitor, services):
    first, token = visitor.upload(csv(FIRST))
    again = visitor.reread(first, token, decimal=".")
    second, its_token = visitor.upload(csv(SECOND), f"new_rows=1&like={again}")
    corrected = visitor.reread(second, its_token, missing_codes=["0"])
    refused = visitor.send(b"no table", f"new_rows=1&like={first}").json["id"]
    third, _ = visitor.upload(csv(SECOND), f"new_rows=1&like={second}")
    independent, _ = visitor.upload(csv(SECOND), f"like={first}")
    assert visitor.ask("DELETE", f"/api/datasets/{first}", token).status == 204
    assert {visitor.pca(id).status for id in (second, corrected, refused, third)} == {410}
    assert services.store.ids() == {independent} and len(list(services.store.uploads.iterdir())) == 1
    assert visitor.pca(visitor.upload(csv(SECOND), f"like={independent}")[0]).status == 200


def test_revoking_a_link_ends_the_new_rows_that_showed_the_same_column(visitor):
    first, token = visitor.upload(csv(with_secrets(FIRST)))
    second, _ = visitor.upload(csv(with_secrets(SECOND)), f"new_rows=1&like={first}")
    private = visitor.reread(first, token, roles={"Salary": "ignored"})
    visitor.ask("POST", f"/api/datasets/{private}/revoke", token)
    assert (visitor.pca(second).status, visitor.pca(private).status) == (410, 200)


def test_a_backup_keeps_whose_the_new_rows_are_and_how_they_are_read(visitor, services, serve, tmp_path):
    first, token = visitor.upload(csv(FIRST))
    second, its_token = visitor.upload(csv(with_secrets(SECOND)), f"new_rows=1&like={first}")
    back_up(services.store, tmp_path / "backup")
    _, restored = serve(data_dir=tmp_path / "backup")
    assert "Salary" not in restored.pca(restored.reread(second, its_token, decimal=".")).json["variables"]
    restored.ask("DELETE", f"/api/datasets/{first}", token)
    assert restored.pca(second).status == 410
