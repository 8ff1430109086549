"""Python and R scripts that give the page's numbers and signs: by refitting, and by scoring raw rows.

No text of the user's goes into a script: they read names from the tables, and hold only numbers.
"""

import zipfile
from pathlib import Path

from pca_dashboard.exports import methods, rotation_scripts
from pca_dashboard.exports.csv_file import csv_chunks
from pca_dashboard.exports.model_file import model_json
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.fit import Fit
from pca_dashboard.results import sheets

SCORERS = Path(__file__).with_name("scorers")
# A name with a sign in front, and nothing that could call a function or a program.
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
    """The lines that centre and scale, in Python and in R."""
    python, r = _of_numbers(fit) if fit.numbers else ([], [])
    if not (levels := sum(fit.model.level_counts)):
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


def _of_numbers(fit: Fit) -> tuple[list[str], list[str]]:
    python, r, scale, pareto = [], [], fit.scaling != "none", fit.scaling == "pareto"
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
    fit, k, method = analysis.fit, analysis.require_k(), analysis.components.method
    flips = ", ".join(str(j + 1) for j in analysis.components.flipped if j < k)
    shared = {"method": fit.method, "k": k, "ddof": fit.ddof, "flips": flips, "guarded": GUARDED_NAME}
    prepare_python, prepare_r = _preparation(fit)
    python = {"prepare": prepare_python, "skip": "", "rotate": "", "named": ".set_axis(names)"}
    r = {"prepare": prepare_r, "skip": "", "rotate": "", "unrotated": "component_names"}
    if fit.prepared.filled_cells:  # the table then ends with a column of text, which names the estimates
        python["skip"], r["skip"] = (
            "\ntable = table.iloc[:, :-1]  # without the names of the estimated cells",
            ', "NULL"',
        )
    if method:
        python |= {"rotate": rotation_scripts.python(method), "named": ""}
        r |= {"rotate": rotation_scripts.r(method), "unrotated": 'paste0("PC", 1:k)'}
    python |= PYTHON_CENTRED if fit.center else PYTHON_UNCENTRED
    return {
        "pca.py": PYTHON.format(**python, **shared),
        "pca.R": R.format(p=len(analysis.variables), center=str(fit.center).upper(), **r, **shared),
    }


def write_scripts(analysis: Analysis, path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, script in _scripts(analysis).items():
            archive.writestr(name, script)
        archive.writestr("model.json", model_json(analysis))
        for name in ("score.py", "score.R"):
            archive.writestr(name, (SCORERS / name).read_bytes())
        notes = [methods.paragraph(analysis), "", *methods.all_notes(analysis), ""]
        archive.writestr("notes.txt", "\n".join(notes))
        tables = {"components.csv": sheets.component_names, "prepared.csv": sheets.prepared}
        if analysis.components.rotated:
            tables["start.csv"] = sheets.rotation_start
        for name, sheet in tables.items():
            with archive.open(name, "w", force_zip64=True) as file:
                file.writelines(csv_chunks(sheet(analysis)))
