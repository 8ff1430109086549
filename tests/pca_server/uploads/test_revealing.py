import io

from pca_server.uploads import intake
from pca_server.uploads.rereading import reread
from pca_server.uploads.revealing import revealing_readings
from tests.tables import measurements


def test_a_column_ignored_in_the_sample_sheet_does_not_put_earlier_links_in_doubt(analyse):
    table = measurements(6, 9)
    first = analyse(table.drop(columns="site").set_index("name").T.to_csv())
    services, sheet = (
        first.origin.services,
        table[["name", "site"]].assign(barcode=list("uvwxyz")).to_csv(index=False).encode(),
    )
    swapped = reread(services, first.origin.dataset, {"transpose": True})
    joined = reread(services, swapped, {}, sample_sheet=intake.Incoming(io.BytesIO(sheet), len(sheet)))
    assert services.report(joined).roles["barcode"] == "ignored"
    assert revealing_readings(services, joined) == []
    assert revealing_readings(services, reread(services, joined, {"roles": {"site": "ignored"}})) == [joined]
