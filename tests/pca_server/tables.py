"""Made-up tables, and their PCA by plain numpy."""

import numpy as np
import pandas as pd

SMALL = b"name,a,b,c\nw,1,2,4\nx,2,1,3\ny,4,5,1\nz,3,7,2\n"
SMALL_VALUES = np.array([[1, 2, 4], [2, 1, 3], [4, 5, 1], [3, 7, 2]], float)


def made_up(rows, columns, seed=0):
    """A CSV file's bytes, and its numbers: three factors, noise, and a mean and a unit for each column."""
    random = np.random.default_rng(seed)
    values = random.normal(size=(rows, 3)) * [3, 2, 1] @ random.normal(size=(3, columns))
    values = (values + random.normal(size=(rows, columns))) * random.uniform(1, 4, columns)
    values = (values + random.uniform(-9, 9, columns)).round(3)
    return pd.DataFrame(values).add_prefix("v").to_csv(index=False).encode(), values


def reference(values, center=True, scale=True, ddof=1):
    """Eigenvalues and scores, with each axis's largest entry positive."""
    z = (values - values.mean(axis=0) * center) / (values.std(axis=0, ddof=ddof) if scale else 1)
    _, singular, axes = np.linalg.svd(z, full_matrices=False)
    axes *= np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])[:, None]
    return singular**2 / (len(z) - ddof), z @ axes.T


def titles(eigenvalues):
    return [f"PC{index + 1} ({share:.1%})" for index, share in enumerate(eigenvalues[:2] / eigenvalues.sum())]


def holds(reply, values, **settings):
    """Whether an answer of the API is the PCA of these numbers."""
    assert reply.status == 200, reply.content
    expected, found = reference(values, **settings)[0], reply.json["eigenvalues"]
    return len(reply.json["samples"]) == len(values) and np.allclose(found, expected[: len(found)], rtol=1e-8)
