"""The analyses through the HTTP API."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.tables import GRADES, MARKUP, SURVEY, measurements, mixed, questionnaire


@pytest.fixture
def upload(client):
    def upload(text, **options):
        reply = client.post("/api/datasets", query_string={"name": "t.csv", **options}, data=text.encode())
        assert reply.status_code == 201, reply.json
        return f"/api/datasets/{reply.json['id']}"

    return upload


def test_pca_gives_the_textbooks_numbers_with_k_cut_to_the_rank(client, upload):
    found = client.get(f"{upload(GRADES)}/pca?k=9").json
    assert found["samples"] == list("ABCDE") and found["variables"][0] == "国語"
    assert_allclose(found["explained_ratio"], [0.9518791, 0.0344102, 0.0127550, 0.0009556], atol=1e-7)
    assert_allclose(found["scores"][0][:2], [-2.161412, 0.414977], atol=1e-6)
    assert np.shape(found["axes"]) == (5, 4) and found["suggested_k"] == 1
    assert len(found["reconstruction_rmse"]) == 5 and found["reconstruction_rmse"][-1] == 0


def test_k_may_be_zero(client, upload):
    assert client.get(f"{upload(GRADES)}/pca?k=0").json["scores"] == [[]] * 5


def test_a_long_answer_is_whole(client, upload):
    found = client.get(f"{upload(measurements(70_000, 2).to_csv(index=False))}/pca").json
    assert np.shape(found["scores"]) == (70_000, 2) and found["samples"][-1] == "s70000"


def test_diagnostics_agree_with_factominer_and_psych(client, upload):
    found = client.get(f"{upload(SURVEY)}/diagnostics?k=2").json
    assert found["variable_contribution_percent"][0][0] == pytest.approx(27.3438844187)
    assert found["sample_cos2"][0][0] == pytest.approx(0.8575542485626)
    assert (found["t2_limit_95"], found["q_limit_95"]) == pytest.approx((5.192899181783, 1.57083118006))
    assert (found["kmo"], found["bartlett_chi2"]) == pytest.approx((0.6802460248332, 23.83233290918))
    assert client.get(f"{upload(GRADES)}/diagnostics").json["kmo"] is None


def test_diagnostics_name_the_outliers(client, upload):
    table = measurements(1000, 8)
    table.loc[6, "m3"] *= 10
    found = client.get(f"{upload(table.to_csv(index=False))}/diagnostics").json
    assert found["outliers"] == ["s7"] and np.mean(np.array(found["q"]) > found["q_limit_95"]) < 0.1


def test_a_single_new_row_is_projected(client, upload):
    row = upload("名前,国語,社会,英語,算数,理科\nF,60,70,70,40,30\n", new_rows=1).split("/")[-1]
    found = client.get(f"{upload(GRADES)}/projection?rows={row}").json
    assert found["samples"] == ["F"]
    assert_allclose(found["scores"], [[-2.161412, 0.414977]], atol=1e-6)


def test_stability_counts_components_from_one_and_is_the_same_for_everyone(client, upload):
    random = np.random.default_rng(0)
    x = random.normal(size=(400, 6)) * np.sqrt([16, 4, 4, 1, 0.3, 0.1])
    text = "\n".join(",".join(f"{value:.5f}" for value in row) for row in x)
    first, second = (client.get(f"{upload(text)}/stability?k=3&scale=0").json for _ in range(2))
    assert first == second and first["interchangeable"] == [[2, 3]]
    assert np.shape(first["loadings_low"]) == (6, 3)
    assert first["ratio_low"][0] < 16 / 25.4 < first["ratio_high"][0]


def test_too_few_samples_get_a_reason_and_no_interval(client, upload):
    found = client.get(f"{upload(GRADES)}/stability").json
    assert found["loadings_low"] is None and "5 samples" in found["notes"][-1]


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("pca?k=two", 400, "“k”"),
        ("projection", 400, "rows=ID"),
        ("projection?rows=abc", 404, "no dataset"),
        ("diagnostics?k=0", 422, "k to 1"),
        ("umap", 404, "pca, components, mds"),
        ("export/all.pdf", 404, "report.html"),
        ("export/varimax.csv", 404, "loadings.csv"),
        ("export/new-rows.csv", 400, "rows=ID"),
    ],
)
def test_a_bad_request_gets_its_cause_as_json(client, upload, path, status, cause):
    reply = client.get(f"{upload(SURVEY)}/{path}")
    assert reply.status_code == status and cause in reply.json["error"]


def test_markup_stays_text_in_the_report_and_in_its_file_name(client, upload):
    table = measurements().rename(columns={"m1": MARKUP}).assign(site=["</script><i>", "b"] * 30)
    reply = client.get(upload(table.to_csv(index=False), name='<u>国"語.csv') + "/export/report.html")
    assert not any(raw in reply.text for raw in ("<img src=x", "</script><i>", "<u>国"))
    assert "&lt;img src=x" in reply.text
    assert reply.headers["Content-Disposition"].endswith("UTF-8''_u_%E5%9B%BD_%E8%AA%9E-report.html")


def test_components_are_served_and_are_rotated_only_when_asked(analyse, client):
    def get(what):
        return client.get(f"/api/datasets/{id}/{what}").json

    id = analyse(questionnaire()).origin.id
    found = get("components?k=3&rotation=oblimin&names=1:Calm")
    assert found["names"] == ["Calm", "RC2", "RC3"]
    assert found["alpha"] == pytest.approx([0.91113408, 0.87164672, 0.81038615])  # psych
    assert found["variance"] == pytest.approx([3.1823603, 2.8986138, 2.5486122], rel=1e-5)  # GPArotation
    assert get("pca?k=3&rotation=oblimin")["scores"] == found["scores"]
    assert None in get("components?k=12&rotation=varimax")["alpha"]
    assert "varimax_loadings" not in get("diagnostics?k=3")
    rotated = get("components?k=3&rotation=varimax")["loadings"]
    assert get("diagnostics?k=3&rotation=varimax")["loadings"] == rotated
    assert get("diagnostics?k=3&varimax=1")["loadings"] == rotated  # as stored links have it


def test_an_mca_takes_a_single_new_row_and_has_null_for_what_needs_numbers(client):
    def upload(table, options=""):
        return client.post(f"/api/datasets?name=t.csv&{options}", data=table.to_csv(index=False)).json["id"]

    answers = mixed()[["site", "drink", "sugar"]]
    id = upload(answers)
    row = upload(answers[1:2], f"new_rows=1&like={id}")
    pca, diagnostics, components, projection = (
        client.get(f"/api/datasets/{id}/{name}?rows={row}").json
        for name in ("pca", "diagnostics", "components", "projection")
    )
    assert projection["scores"] == [pytest.approx(pca["scores"][1])]
    assert pca["reconstruction_rmse"] is diagnostics["kmo"] is None and components["alpha"] == [None, None]
    eta2, eigenvalue = 0.852223309, 3 * 0.598859661  # FactoMineR
    assert diagnostics["category_contribution_percent"]["drink"][0] == pytest.approx(100 * eta2 / eigenvalue)


def test_each_check_comes_with_the_settings_that_fix_it(analyse, client):
    def checks(**settings):
        found = client.get(f"/api/datasets/{id}/checks", query_string=settings).json["checks"]
        return {check["kind"]: check["settings"] for check in found}

    table = mixed()
    id = analyse(table.assign(m3=table.m3 * 1000, again=table.m1)).origin.id
    found = checks(scale=0)
    assert found["dominant_variable"] == {"scale": True} and found["dependent_variable"] == {
        "without_variables": "4"
    }
    assert checks(**found["dominant_variable"], **found["dependent_variable"]) == {}


def test_groups_and_clusters_are_served_and_only_stored_groups_are_tested(analyse, client):
    def get(what):
        return client.get(f"/api/datasets/{id}/{what}").json

    id = analyse(mixed()).origin.id
    found = get("groups?by=drink")
    assert found["levels"] == ["cocoa", "coffee", "juice", "water"] and sum(found["sizes"]) == 60
    assert [found["permanova_f"], found["permanova_p"]] == pytest.approx([0.38791, 0.8182], abs=0.03)  # vegan
    assert get("clusters?clusters=4")["silhouette"] == pytest.approx(0.527570141)  # R's cluster
    assert get("clusters")["cluster"] is None
    for untested in map(get, ["groups?by=Cluster&clusters=3", "groups?by=site&adjust=site"]):
        assert untested["permanova_p"] is untested["anova_p"] is None
    assert "only a group can be compared" in get("groups?by=m1")["error"]
    report = client.get(f"/api/datasets/{id}/export/report.html?adjust=drink&colour=site").text
    assert "999 permutations within drink" in report and "<b>Heat map.</b>" in report
