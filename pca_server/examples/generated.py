"""The examples whose files are made by code. Each function returns the bytes of a CSV file."""

import numpy as np
import pandas as pd
import plotly.data

EARTH_RADIUS_KM = 6371
CITIES = {  # latitude, longitude
    "Athens": (37.98, 23.73),
    "Berlin": (52.52, 13.40),
    "Dublin": (53.35, -6.26),
    "Helsinki": (60.17, 24.94),
    "Istanbul": (41.01, 28.98),
    "Lisbon": (38.72, -9.14),
    "London": (51.51, -0.13),
    "Madrid": (40.42, -3.70),
    "Oslo": (59.91, 10.75),
    "Paris": (48.86, 2.35),
    "Rome": (41.90, 12.50),
    "Warsaw": (52.23, 21.01),
}
TISSUES = ("brain", "heart", "kidney", "liver", "lung", "muscle", "skin", "spleen")


def iris() -> bytes:
    """Return Fisher's measurements of 150 irises."""
    table = plotly.data.iris().drop(columns="species_id")
    # plotly ships the UCI copy, in which two flowers differ from Fisher's table and so from R's.
    table.loc[34, "petal_width"] = 0.2
    table.loc[37, ["sepal_width", "petal_length"]] = 3.6, 1.4
    table.columns = [name.replace("_", " ").capitalize() for name in table.columns]
    return bytes(table.to_csv(index=False).encode())


def cities() -> bytes:
    """Return the great-circle distances between the cities in kilometres, by the haversine formula."""
    latitude, longitude = np.radians(list(CITIES.values())).T[:, :, None]
    haversine = (
        np.sin((latitude - latitude.T) / 2) ** 2
        + np.cos(latitude) * np.cos(latitude.T) * np.sin((longitude - longitude.T) / 2) ** 2
    )
    km = 2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(haversine))
    table = pd.DataFrame(km, list(CITIES), list(CITIES))
    return table.to_csv(float_format="%.0f", index_label="City").encode()


def cloud() -> bytes:
    """Return 1,000 simulated points of two negatively correlated variables."""
    mean = [10, 13]
    covariance = [[3.5, -1.8], [-1.8, 3.5]]
    points = np.random.default_rng(1).multivariate_normal(mean, covariance, 1000, method="cholesky")
    return pd.DataFrame(points, columns=["x", "y"]).to_csv(index=False, float_format="%.4f").encode()


def tissues(genes: int = 18_000, per_tissue: int = 12) -> bytes:
    """Return simulated log expression: a baseline for each gene, shifts of some in each tissue, and noise."""
    random = np.random.default_rng(8)
    strength = np.linspace(2.2, 1.0, len(TISSUES))[:, None]
    shape = len(TISSUES), genes
    shifts = strength * random.normal(size=shape) * (random.random(shape) < 0.15)
    purity = random.normal(1, 0.12, (len(TISSUES) * per_tissue, 1))
    values = random.normal(8, 1.5, genes) + purity * shifts.repeat(per_tissue, axis=0)
    values += random.normal(0, 0.7, values.shape)
    lines = [",".join(["Sample", "Tissue", *(f"gene{number:05}" for number in range(1, genes + 1))])]
    for row, cells in enumerate(values.round(2).tolist()):
        tissue = TISSUES[row // per_tissue]
        lines.append(",".join([f"{tissue} {row % per_tissue + 1}", tissue, *map(str, cells)]))
    return "\n".join(lines).encode()
