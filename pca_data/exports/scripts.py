"""The prepared table with Python and R scripts that give the page's numbers and signs.

No text of the user's goes into a script: they read names from the tables, and hold only numbers.
"""

import zipfile
from pathlib import Path

from pca_data.analysis import Analysis
from pca_data.exports import methods, sheets
from pca_data.exports.csv_file import csv_chunks
from pca_data.view import View

# A name with a sign in front, and nothing that could call a function or a program.
GUARDED_NAME = "^'([+-][^(|]*)$"

PYTHON = """\
# Repeats the dashboard's PCA of prepared.csv. Needs numpy, pandas and scikit-learn.
import numpy as np
import pandas as pd
from sklearn.decomposition import {estimator}

k, ddof = {k}, {ddof}
flip = [{flips}]  # components that you flipped, counted from 1

table = pd.read_csv("prepared.csv", dtype={{0: str}}, keep_default_na=False)
components = pd.read_csv("components.csv", dtype=str, keep_default_na=False)
z = table.iloc[:, 1:].to_numpy(float, copy=True)

# The file guards names such as -ctrl from spreadsheets with a '. Only what could be a formula keeps it.
samples, variables, names = (
    text.str.replace(r"{guarded}", r"\\1", regex=True).tolist()
    for text in (table.iloc[:, 0], table.columns[1:], components.iloc[:, 0])
)

{prepare}
model = {estimator}(k, {options}).fit(z)
eigenvalues = model.singular_values_**2 / (len(z) - ddof)

# In each axis the first of the largest weights is positive.
axes = model.components_.T
first = (abs(axes) >= abs(axes).max(axis=0) * (1 - 1e-9)).argmax(axis=0)
axes = axes * np.sign(axes[first, range(k)]) * np.where(np.isin(range(1, k + 1), flip), -1, 1)

shares = model.singular_values_**2 / (z**2).sum()
summary = pd.DataFrame({{"eigenvalue": eigenvalues, "share": shares}}, names)
print(summary)
summary.to_csv("eigenvalues-python.csv")
pd.DataFrame(axes, variables, names).to_csv("axes-python.csv")
pd.DataFrame(z @ axes, samples, names).to_csv("scores-python.csv")
"""

R = """\
# Repeats the dashboard's PCA of prepared.csv. Needs base R only.
k <- {k}
ddof <- {ddof}
flip <- c({flips})  # components that you flipped

table <- read.csv("prepared.csv", check.names = FALSE, encoding = "UTF-8",
                  colClasses = c("character", rep("numeric", {p})), na.strings = "")
components <- read.csv("components.csv", encoding = "UTF-8", colClasses = "character", na.strings = "")
z <- as.matrix(table[, -1, drop = FALSE])
n <- nrow(z)

# The file guards names such as -ctrl from spreadsheets with a '. Only what could be a formula keeps it.
samples <- sub("{guarded}", "\\\\1", table[[1]])
colnames(z) <- sub("{guarded}", "\\\\1", colnames(z))

{prepare}
model <- prcomp(z, center = {center}, rank. = k)
colnames(model$x) <- colnames(model$rotation) <- sub("{guarded}", "\\\\1", components[[1]])
squares <- model$sdev[1:k]^2 * (n - 1)  # prcomp always divides by n - 1

# In each axis the first of the largest weights is positive.
signs <- apply(model$rotation, 2, function(v) sign(v[abs(v) >= max(abs(v)) * (1 - 1e-9)][1]))
signs <- signs * ifelse(1:k %in% flip, -1, 1)
scores <- sweep(model$x, 2, signs, "*")
rownames(scores) <- samples

summary <- data.frame(eigenvalue = squares / (n - ddof), share = squares / (n - 1) / sum(model$sdev^2),
                      row.names = colnames(scores))
print(summary)
write.csv(summary, "eigenvalues-r.csv")
write.csv(sweep(model$rotation, 2, signs, "*"), "axes-r.csv")
write.csv(scores, "scores-r.csv")
"""


def _preparation(view: View) -> tuple[str, str]:
    """The lines that centre and scale, in Python and in R."""
    python, r = [], []
    if view.center or view.scale:
        why = "  # a constant variable has weight 0"
        python += ["varies = np.ptp(z, axis=0) > 0", f"z[:, ~varies] = 0{why}"]
        r += ["varies <- apply(z, 2, max) > apply(z, 2, min)", f"z[, !varies] <- 0{why}"]
    if view.scale:
        python.append(f"scale = z.std(axis=0, ddof=ddof){' ** 0.5' if view.pareto else ''}")
        r.append(f"scale <- (apply(z, 2, sd) * sqrt((n - 1) / (n - ddof))){'^0.5' if view.pareto else ''}")
    if view.center:
        python.append("z -= z.mean(axis=0)")
        r.append("z <- sweep(z, 2, colMeans(z))")
    if view.scale:
        python.append("z /= np.where(varies, scale, 1)")
        r.append('z <- sweep(z, 2, ifelse(varies, scale, 1), "/")')
    return "\n".join(python), "\n".join(r)


def _scripts(analysis: Analysis) -> dict[str, str]:
    view, k = analysis.view, analysis.require_k()
    flips = ", ".join(str(j + 1) for j in analysis.components.flipped if j < k)
    shared = {"k": k, "ddof": view.ddof, "flips": flips, "guarded": GUARDED_NAME}
    python, r = _preparation(view)
    estimator, options = "PCA", 'svd_solver="full"'
    if not view.center:  # Only TruncatedSVD leaves the data uncentred. Oversampled to full rank, it is exact.
        estimator, options = "TruncatedSVD", "n_oversamples=min(z.shape), random_state=0"
    return {
        "pca.py": PYTHON.format(prepare=python, estimator=estimator, options=options, **shared),
        "pca.R": R.format(prepare=r, p=len(analysis.variables), center=str(view.center).upper(), **shared),
    }


def write_scripts(analysis: Analysis, path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, script in _scripts(analysis).items():
            archive.writestr(name, script)
        notes = [methods.paragraph(analysis), "", *methods.all_notes(analysis), ""]
        archive.writestr("notes.txt", "\n".join(notes))
        for name, sheet in {
            "components.csv": sheets.component_names,
            "prepared.csv": sheets.prepared,
        }.items():
            with archive.open(name, "w", force_zip64=True) as file:
                file.writelines(csv_chunks(sheet(analysis)))
