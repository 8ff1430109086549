"""Makes a small store, and links into it with their numbers, for later versions to open.

python -m tests.pca_server.store.make_store FOLDER

Run it once for each new format. A released format's folder is never made again: if a version cannot open
it with the same numbers, then links that people have sent are broken too.
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from app import create_app
from pca_server.services import Services
from pca_server.settings import Settings
from tests.pca_server.tables import made_up, reference
from tests.pca_server.visitor import Visitor

ROWS = 80
NAMES = [f"plot {row + 1:02}" for row in range(ROWS)]
VARIABLES = ["height", "width", "mass", "größe", "葉"]


def table(values):
    frame = pd.DataFrame(values, columns=VARIABLES)
    frame.insert(0, "plot", NAMES)
    frame.insert(1, "day", pd.date_range("2020-03-01", periods=ROWS).strftime("%Y-%m-%d"))
    frame.insert(2, "soil", np.resize(["clay", "sand", "loam"], ROWS))
    frame["fee"] = 987654 + np.arange(ROWS) % 7 * 0.25
    return frame.to_csv(index=False, lineterminator="\n").encode()


def pca(values, rows=slice(None), **settings):
    eigenvalues, scores = reference(values[rows], **settings)
    return {
        "samples": np.array(NAMES)[rows].tolist(),
        "eigenvalues": eigenvalues.tolist(),
        "scores": scores[:, :2].tolist(),
    }


def mds(distances, names):
    centring = np.eye(len(distances)) - 1 / len(distances)
    eigenvalues, vectors = np.linalg.eigh(-centring @ distances**2 @ centring / 2)
    points = vectors[:, :-3:-1] * np.sqrt(eigenvalues[:-3:-1])
    points *= np.sign(points[np.abs(points).argmax(axis=0), [0, 1]])
    return {"samples": names, "eigenvalues": eigenvalues[::-1].tolist(), "coordinates": points.tolist()}


def fill(visitor):
    values = made_up(ROWS, 5, seed=1)[1]
    values[[3, 17, 40, 41], [0, 2, 2, 4]] = np.nan
    filled, complete = (
        np.where(np.isnan(values), np.nanmean(values, axis=0), values),
        ~np.isnan(values).any(axis=1),
    )
    id, token = visitor.upload(table(values), "name=plots.csv&ignore=fee")
    sheet = "plot,keeper\n" + "".join(f"{name},{['Ada', 'Bo'][row % 2]}\n" for row, name in enumerate(NAMES))
    joined = visitor.ask("POST", f"/api/datasets/{id}/sample-sheet", token, data=sheet.encode()).json["id"]
    again = visitor.reread(joined, token, roles={"葉": "group"})
    revoked = visitor.reread(id, token, roles={"fee": "variable"})
    assert visitor.ask("POST", f"/api/datasets/{id}/revoke", token).json["revoked"] == [revoked]

    towns, places = list("ABCDEF"), made_up(6, 3, seed=2)[1]
    distances = np.abs(places[:, None] - places).sum(axis=2).round(3)
    matrix, _ = visitor.upload(
        pd.DataFrame(distances, towns, towns).to_csv(lineterminator="\n").encode(), "name=towns.csv"
    )

    def link(id, query, result, expected, source="numpy"):
        query = visitor.page(f"/d/{id}", query)["status"]["query"]
        return {"id": id, "query": query, "result": result, "source": source, "expected": expected}

    odd_rows = visitor.leave_out(f"/d/{id}", range(0, ROWS, 2))["changes"]["without_rows"]
    odd = np.where(np.isnan(values), np.nanmean(values[1::2], axis=0), values)
    flipped = pca(filled[:, :4])
    flipped["scores"] = (np.array(flipped["scores"]) * [1, -1]).tolist()
    recorded = {name: visitor.pca(id).json[name] for name in ("samples", "eigenvalues", "scores")}
    links = [
        link(id, "missing=mean&colour=soil", "pca", pca(filled)),
        link(id, "missing=drop&scale=0&ddof=0", "pca", pca(values, complete, scale=False, ddof=0)),
        link(
            id, "missing=mean&center=0&without_variables=2", "pca", pca(np.delete(filled, 1, 1), center=False)
        ),
        link(id, f"missing=mean&without_rows={odd_rows}", "pca", pca(odd, slice(1, None, 2))),
        link(again, "missing=mean&colour=keeper&label=day&flip=2", "pca", flipped),
        link(matrix, "", "mds", mds(distances, towns)),
        # The default filling has no closed form. Its numbers are the app's own, and must not drift.
        link(id, "", "pca", recorded, "recorded"),
    ]
    return {"id": id, "again": again, "revoked": revoked, "owner_token": token, "links": links}


def main():
    folder = Path(sys.argv[1])
    folder.mkdir()
    services = Services(Settings(data_dir=folder / "store"))
    links = fill(Visitor(create_app(services, on_loopback=True).server.test_client()))
    services.stop()
    for result in list(folder.glob("store/uploads/*/*/cache/*/*")) + list(folder.glob("store/*.lock")):
        result.unlink()
    (folder / "links.json").write_text(json.dumps(links) + "\n")
    (folder / ".gitattributes").write_text("* -text\nstore/** binary\n")


if __name__ == "__main__":
    main()
