"""Python and R scripts that give the page's numbers and signs, by refitting and by scoring raw rows.

No text of the user's goes into a script. The scripts read names from the tables, and hold only numbers.
"""

import zipfile
from pathlib import Path

from pca_dashboard.exports import methods
from pca_dashboard.exports.csv_file import csv_chunks
from pca_dashboard.exports.model_file import model_json
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.fit import Fit
from pca_dashboard.results import components, sheets, variables
from pca_dashboard.results.sheet import Sheet

SCORERS = Path(__file__).with_name("scorers")
# Matches a name that the CSV guards with a ', but that is harmless without it: it starts with a sign, and
# holds nothing that could call a function or a program.
GUARDED_NAME = "^'([+-][^(|]*)$"

PYTHON = """\
# Repeats the dashboard's {method} of prepared.csv. Needs {needs}.
import numpy as np
import pandas as pd
{imports}
k, ddof = {k}, {ddof}
flip = [{flips}]  # components that you flipped, counted from 1

table = pd.read_csv("prepared.csv", dtype={{0: str}}, keep_default_na=False){skip}
components = pd.read_csv("components.csv", dtype=str, keep_default_na=False)
z = table.iloc[:, 1:].to_numpy(float, copy=True)

# The file guards names such as -ctrl from spreadsheets with a '. Only what could be a formula keeps it.
samples, variables, names = (
    text.str.replace(r"{guarded}", r"\\1", regex=True).tolist()
    for text in (table.iloc[:, 0], table.columns[1:], components.iloc[:, 0])
)

{prepare}
{decompose}
eigenvalues = singular_values**2 / (len(z) - ddof)

# In each axis the first of the largest weights is positive.
first = (abs(axes) >= abs(axes).max(axis=0) * (1 - 1e-9)).argmax(axis=0)
axes = axes * np.sign(axes[first, range(k)])
signs = np.where(np.isin(range(1, k + 1), flip), -1, 1)

shares = singular_values**2 / (z**2).sum()
summary = pd.DataFrame({{"eigenvalue": eigenvalues, "share": shares}}, [f"PC{{j + 1}}" for j in range(k)])
print(summary)  # without your names for the components, whose letters a console may lack
summary{named}.to_csv("eigenvalues-python.csv")
{rotate}
axes = axes * signs
pd.DataFrame(axes, variables, names).to_csv("axes-python.csv")
pd.DataFrame(z @ axes, samples, names).to_csv("scores-python.csv")
"""
PYTHON_CENTRED = {
    "needs": "numpy, pandas and scikit-learn",
    "imports": "from sklearn.decomposition import PCA\n",
    "decompose": """\
model = PCA(k, svd_solver="full").fit(z)
singular_values, axes = model.singular_values_, model.components_.T""",
}
# In scikit-learn, PCA always centres, and TruncatedSVD refuses a single variable.
PYTHON_UNCENTRED = {
    "needs": "numpy and pandas",
    "imports": "",
    "decompose": """\
_, singular_values, directions = np.linalg.svd(z, full_matrices=False)
singular_values, axes = singular_values[:k], directions[:k].T""",
}

ABOUT_ROTATION = """
# Rotation by {method}, with Kaiser normalisation. rotation.csv has the dashboard's matrix, which takes
# the unrotated loadings to the rotated ones before any flip. It was found for the axes in unrotated-axes.csv.
# Where eigenvalues or weights are tied, the axes above may be turned or mirrored against those, so the
# matrix is first carried over to them by an orthogonal Procrustes fit.
"""
PYTHON_ROTATION = """\
rotation = pd.read_csv("rotation.csv").iloc[:, 1:].to_numpy(float)
dashboard_axes = pd.read_csv("unrotated-axes.csv").iloc[:, 1:].to_numpy(float)
u, _, vt = np.linalg.svd(axes.T @ dashboard_axes)
rotation = u @ vt @ rotation

loadings = axes * np.sqrt(eigenvalues) @ rotation
for_scores = np.linalg.inv(rotation).T
axes = axes / np.sqrt(eigenvalues) @ for_scores  # so that the scores have variance 1
correlations = for_scores.T @ for_scores * np.outer(signs, signs)
pd.DataFrame(loadings * signs, variables, names).to_csv("loadings-python.csv")
pd.DataFrame(correlations, names, names).to_csv("correlations-python.csv")
"""
R_ROTATION = """\
read_matrix <- function(path) {
  columns <- c("character", rep("numeric", k))
  as.matrix(read.csv(path, encoding = "UTF-8", check.names = FALSE, colClasses = columns)[-1])
}
parts <- svd(crossprod(axes, read_matrix("unrotated-axes.csv")))
rotation <- parts$u %*% t(parts$v) %*% read_matrix("rotation.csv")

loadings <- sweep(axes, 2, sqrt(eigenvalues), "*") %*% rotation
for_scores <- t(solve(rotation))
axes <- sweep(axes, 2, sqrt(eigenvalues), "/") %*% for_scores  # so that the scores have variance 1
loadings <- sweep(loadings, 2, signs, "*")
correlations <- crossprod(for_scores) * outer(signs, signs)
colnames(loadings) <- colnames(correlations) <- rownames(correlations) <- component_names
write_table(loadings, "loadings-r.csv")
write_table(correlations, "correlations-r.csv")
"""

R = """\
# Repeats the dashboard's {method} of prepared.csv. Needs base R only.
k <- {k}
ddof <- {ddof}
flip <- c({flips})  # components that you flipped

table <- read.csv("prepared.csv", check.names = FALSE, encoding = "UTF-8",
                  colClasses = c("character", rep("numeric", {p}){skip}), na.strings = "")
components <- read.csv("components.csv", encoding = "UTF-8", colClasses = "character", na.strings = "")
z <- as.matrix(table[, -1, drop = FALSE])
n <- nrow(z)

# write.csv would lose the letters that the computer's own language lacks.
write_table <- function(values, path) {{
  quoted <- function(text) paste0('"', gsub('"', '""', replace(text, is.na(text), "")), '"')
  header <- paste(quoted(c("", colnames(values))), collapse = ",")
  rows <- paste(quoted(rownames(values)), apply(values, 1, paste, collapse = ","), sep = ",")
  writeLines(enc2utf8(c(header, rows)), path, useBytes = TRUE)
}}

# The file guards names such as -ctrl from spreadsheets with a '. Only what could be a formula keeps it.
samples <- sub("{guarded}", "\\\\1", table[[1]])
colnames(z) <- sub("{guarded}", "\\\\1", colnames(z))

{prepare}
model <- prcomp(z, center = {center}, rank. = k)
component_names <- sub("{guarded}", "\\\\1", components[[1]])
squares <- model$sdev[1:k]^2 * (n - 1)  # prcomp always divides by n - 1
eigenvalues <- squares / (n - ddof)

# In each axis the first of the largest weights is positive.
first <- apply(model$rotation, 2, function(v) v[abs(v) >= max(abs(v)) * (1 - 1e-9)][1])
axes <- sweep(model$rotation, 2, sign(first), "*")
signs <- ifelse(1:k %in% flip, -1, 1)

summary <- cbind(eigenvalue = eigenvalues, share = squares / (n - 1) / sum(model$sdev^2))
rownames(summary) <- {unrotated}
print(summary)
write_table(summary, "eigenvalues-r.csv")
{rotate}
axes <- sweep(axes, 2, signs, "*")
colnames(axes) <- component_names
rownames(z) <- samples
write_table(axes, "axes-r.csv")
write_table(z %*% axes, "scores-r.csv")
"""


def _preparation(fit: Fit) -> tuple[str, str]:
    """Return the code that centres and scales the table: first in Python, then in R."""
    python, r = _standardizing_lines(fit) if fit.numbers else ([], [])
    levels = sum(fit.model.level_counts)
    if not levels:
        return "\n".join(python), "\n".join(r)
    why = f"# The last {levels} columns are levels, as 0 and 1. Each is centred, and weighted by its share q."
    p = len(fit.numbers)
    python = [
        why,
        f"z, levels = z[:, :{p}], z[:, {p}:]",
        "q = levels.mean(axis=0)",
        "levels = (levels - q) / np.sqrt(q * len(z) / (len(z) - ddof))",
        *python,
        "z = np.hstack([z, levels])",
    ]
    r = [
        why,
        f"levels <- z[, {p + 1}:{p + levels}, drop = FALSE]",
        f"z <- z[, seq_len({p}), drop = FALSE]",
        "q <- colMeans(levels)",
        'levels <- sweep(sweep(levels, 2, q), 2, sqrt(q * n / (n - ddof)), "/")',
        *r,
        "z <- cbind(z, levels)",
    ]
    return "\n".join(python), "\n".join(r)


def _standardizing_lines(fit: Fit) -> tuple[list[str], list[str]]:
    """Return the lines that centre and scale the numeric variables: first in Python, then in R."""
    python: list[str] = []
    r: list[str] = []
    scale = fit.scaling != "none"
    pareto = fit.scaling == "pareto"
    if fit.center or scale:
        why = "  # a constant variable has weight 0"
        python += ["varies = np.ptp(z, axis=0) > 0", f"z[:, ~varies] = 0{why}"]
        r += ["varies <- apply(z, 2, max) > apply(z, 2, min)", f"z[, !varies] <- 0{why}"]
    if scale:
        python.append(f"scale = z.std(axis=0, ddof=ddof){' ** 0.5' if pareto else ''}")
        r.append(f"scale <- (apply(z, 2, sd) * sqrt((n - 1) / (n - ddof))){'^0.5' if pareto else ''}")
    if fit.center:
        python.append("z -= z.mean(axis=0)")
        r.append("z <- sweep(z, 2, colMeans(z))")
    if scale:
        python.append("z /= np.where(varies, scale, 1)")
        r.append('z <- sweep(z, 2, ifelse(varies, scale, 1), "/")')
    return python, r


def _scripts(analysis: Analysis) -> dict[str, str]:
    """Return the text of the two scripts that refit the table, by their file names."""
    fit, k = analysis.fit, analysis.require_k()
    flips = ", ".join(str(j + 1) for j in analysis.components.flipped if j < k)
    shared = {"method": fit.method, "k": k, "ddof": fit.ddof, "flips": flips, "guarded": GUARDED_NAME}
    prepare_python, prepare_r = _preparation(fit)
    python = {"prepare": prepare_python, "skip": "", "rotate": "", "named": ".set_axis(names)"}
    r = {"prepare": prepare_r, "skip": "", "rotate": "", "unrotated": "component_names"}
    if fit.prepared.filled_cells:
        # The prepared table then ends with a column of text, which names the imputed cells.
        python["skip"] = "\ntable = table.iloc[:, :-1]  # without the names of the estimated cells"
        r["skip"] = ', "NULL"'
    if method := analysis.components.method:
        # The user's names belong to the rotated components, so the eigenvalues go without them.
        about = ABOUT_ROTATION.format(method=method)
        python |= {"rotate": about + PYTHON_ROTATION, "named": ""}
        r |= {"rotate": about + R_ROTATION, "unrotated": 'paste0("PC", 1:k)'}
    python |= PYTHON_CENTRED if fit.center else PYTHON_UNCENTRED
    return {
        "pca.py": PYTHON.format(**python, **shared),
        "pca.R": R.format(p=len(analysis.variables), center=str(fit.center).upper(), **r, **shared),
    }


def _tables(analysis: Analysis) -> dict[str, Sheet]:
    """Return the tables that the two scripts read, by their file names."""
    names_alone = components.variances(analysis)[[]]
    tables = {"components.csv": Sheet.of_frame(names_alone), "prepared.csv": sheets.prepared(analysis)}
    if analysis.components.rotated:
        tables["rotation.csv"] = Sheet.of_frame(components.rotation_matrix(analysis))
        tables["unrotated-axes.csv"] = Sheet.of_frame(variables.unrotated_axes(analysis))
    return tables


def write_scripts(analysis: Analysis, path: Path) -> None:
    """Write a zip archive of the scripts, the tables that they read, the model's file and the notes."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, script in _scripts(analysis).items():
            archive.writestr(name, script)
        archive.writestr("model.json", model_json(analysis))
        for name in ("score.py", "score.R"):
            archive.writestr(name, (SCORERS / name).read_bytes())
        notes = [methods.paragraph(analysis), "", *methods.all_notes(analysis), ""]
        archive.writestr("notes.txt", "\n".join(notes))
        for name, sheet in _tables(analysis).items():
            with archive.open(name, "w", force_zip64=True) as file:
                file.writelines(csv_chunks(sheet))
