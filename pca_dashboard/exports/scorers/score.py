"""Scores raw rows with model.json, as the dashboard projects them. Nothing is fitted.

    python score.py rows.csv [scored.csv]

Needs numpy, pandas and scipy. From Python: `score(table, load_model())`, with a DataFrame of raw rows.
The exit status is 1 if no row could be scored.
"""

import csv
import io
import json
import re
import sys
import unicodedata
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.signal import savgol_filter

Model = dict[str, Any]

MODEL = Path(__file__).with_name("model.json")
NUMBER = re.compile(r"[+-]?(([1-9][0-9]{0,2}(,[0-9]{3})+|[0-9]+)(\.[0-9]*)?|\.[0-9]+)(e[+-]?[0-9]+)?")
NUMBERED_LEVEL = re.compile(r"[+-]?[0-9]+(\.[0-9]+|,[0-9]{1,2})?(e[+-][0-9]+)?")
MOST_DIGITS = 15  # a float cannot tell longer numbers apart
GENOTYPE = re.compile(r"(([a-z])\2)+")  # keeps its letter case, since AA, Aa and aa are three levels
SWAP_MARKS = str.maketrans(".,", ",.")
FORMULA = r"^\s*[=@＝＠]|^\s*[+\-＋－].*[(|]|^[\t\r]"  # text that a spreadsheet could run
RIDGE = 1e-9  # keeps least squares solvable where a row's cells say nothing about a component
HEADER_LINES = 30  # the header is looked for among this many lines at the top of the file
SAMPLED_CELLS = 10000  # the decimal mark is judged from this many cells
FIRST_YEAR = 1969  # a year of two digits falls in the century that starts here, as in POSIX
ROUNDING = 1e-14  # a covariance under this share of the size of its terms is rounding error, and counts as 0


def load_model(path: Path = MODEL) -> Model:
    """Read the model's file, and refuse a version that this script does not know."""
    model = json.loads(Path(path).read_text("utf-8"))
    if model["version"] != 2:
        raise ValueError(f"This script reads version 2 of the model, not {model['version']}.")
    return model


def plain(text: Any) -> str:
    """Return text in lower case and without blanks, which is the form in which names are matched."""
    return "" if pd.isna(text) else "".join(str(text).lower().split())


def spelling(cell: Any) -> str:
    """Return an answer in one letter case and width, without blanks or a full stop, and with 1 for 1.0."""
    text = "" if pd.isna(cell) else unicodedata.normalize("NFKC", str(cell))
    if not GENOTYPE.fullmatch(text.lower()):
        text = plain(text)
    text = re.sub(r"([^.])[.。]$", r"\1", text)
    return re.sub(r"^(-?[0-9]+)\.0+$", r"\1", text)


def level_key(cell: Any) -> str:
    """Return what two spellings of a level share, such as "01" and "1.0"."""
    text = spelling(cell)
    if len(text) <= MOST_DIGITS and NUMBERED_LEVEL.fullmatch(text):
        return f"{float(text.replace(',', '.')):.{MOST_DIGITS}g}"
    return text


def level_codes(cells: list[Any], levels: list[str]) -> np.ndarray:
    """Return each cell's place among the levels, or −1. Another spelling counts if it fits only one."""
    keys = [level_key(level) for level in levels]
    uses = Counter(keys)
    exact = {level: place for place, level in enumerate(levels)}
    loose = {key: place for place, key in enumerate(keys) if uses[key] == 1}
    return np.array([exact.get(cell, loose.get(level_key(cell), -1)) for cell in cells], int)


def places(wanted: list[Any], present: list[Any]) -> list[int]:
    """Return the place of each wanted text among those present, or −1. An exact match comes first."""
    exact = {text: place for place, text in reversed(list(enumerate(present)))}
    loose = {plain(text): place for text, place in exact.items()}
    return [exact.get(text, loose.get(plain(text), -1)) for text in wanted]


def needed_columns(model: Model) -> list[str]:
    """Return the columns that the rows must have: the variables, and any categories, batch or dates."""
    return [*model["variables"], *(step["column"] for step in model["steps"] if step.get("column"))]


def split(text: str, separator: str) -> np.ndarray:
    """Return the cells of the lines that are not empty, padded to one width."""
    lines = [" ".join(line.split()) for line in text.splitlines()] if separator == " " else io.StringIO(text)
    rows = [row for row in csv.reader(lines, delimiter=separator) if "".join(row).strip()]
    width = max(map(len, rows), default=0)
    first = next((i for i, row in enumerate(rows) if len(row) == width), 0)
    # R writes no heading over the rows' names, so a header that is one cell short is moved to the right.
    if (
        first
        and len(rows[first - 1]) == width - 1
        and all(len(row) == width for row in rows[first:])
        and any(row[-1] for row in rows[first:])
    ):
        rows[first - 1].insert(0, "")
    return np.array([row + [""] * (width - len(row)) for row in rows], object).reshape(len(rows), width)


def read_rows(path: Path, model: Model) -> tuple[pd.DataFrame, str]:
    """Read a file of rows, and return its table and the decimal mark to expect.

    The table has the cells under the line that names the model's columns. The mark is empty if it is unknown.
    """
    file = model["file"]
    needed = needed_columns(model)
    try:
        text = Path(path).read_text(file["encoding"]).removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        raise ValueError(
            f"The file is no text in {file['encoding']}. Save it as CSV, and set its encoding in model.json."
        ) from None
    lacking = needed
    # Try the fitted file's separator and orientation first, then the other usual ones.
    for separator, decimal in [(file["separator"], file["decimal"]), (",", "."), (";", ""), ("\t", "")]:
        cells = split(text, separator)
        for table in (cells.T, cells) if file["transposed"] else (cells, cells.T):
            if table.shape[1] == file["unnamed_columns"]:
                table = np.vstack([[f"V{j + 1}" for j in range(table.shape[1])], table])
            for top, names in enumerate(table[:HEADER_LINES].tolist()):
                absent = [
                    name for name, place in zip(needed, places(needed, names), strict=True) if place < 0
                ]
                if not absent:
                    require_one_table(table[top:], model)
                    return pd.DataFrame(table[top + 1 :], columns=names, dtype=object), decimal
                lacking = min(lacking, absent, key=len)
    raise ValueError(
        f"Read as {file['encoding']}, the rows lack {len(lacking)} of the model's columns: "
        f"{', '.join(lacking[:12])}. If the file has them, it is in another encoding: set that in model.json."
    )


def require_one_table(cells: np.ndarray, model: Model) -> None:
    """Raise ValueError unless the cells are one table with a row for each sample.

    A repeated heading is the sign of a long table. Tables side by side may each have their own order of rows.
    """
    uses = Counter(cells[0])
    filled = np.flatnonzero((cells != "").any(axis=0))
    is_parted = model["file"]["side_by_side"] and (np.diff(filled) > 1).any()
    if is_parted or any(uses[name] > 1 for name in [*needed_columns(model), model["file"]["label"]]):
        raise ValueError(
            "Save the rows as one table, with a row for each sample and one column of each name."
        )


def column(table: pd.DataFrame, name: str) -> list[Any]:
    """Return the cells of the table's column of this name, or raise ValueError if it has none."""
    (place,) = places([name], list(table.columns))
    if place < 0:
        raise ValueError(f"The rows lack the column {name}.")
    return table.iloc[:, place].tolist()


def parsed(texts: Any, decimal: str) -> np.ndarray:
    """Return each text as a number, or NaN if it is not a plain one. Marks between thousands are allowed."""
    pointed = (text.translate(SWAP_MARKS) for text in texts) if decimal == "," else texts
    return np.array([float(text.replace(",", "")) if NUMBER.fullmatch(text) else np.nan for text in pointed])


def labels(table: pd.DataFrame, model: Model) -> list[Any]:
    """Return the samples' names.

    They are those under the model's heading, or else those of a first column that the model does not use, or
    else the rows' numbers.
    """
    label = model["file"]["label"]
    names = list(table.columns)
    (place,) = places([label], names)
    if not label or (place < 0 and 0 in places(needed_columns(model), names)):
        return list(range(1, len(table) + 1))
    return table.iloc[:, max(place, 0)].tolist()


def numbers(table: pd.DataFrame, model: Model, decimal: str, notes: np.ndarray) -> np.ndarray:
    """Return the model's variables as numbers, with NaN for a missing value.

    A row gets an entry in `notes` if one of its cells is not a number, an answer or a mark of a missing
    value.
    """
    file, variables = model["file"], model["variables"]
    at = places(variables, list(table.columns))
    if -1 in at:
        raise ValueError(f"The rows lack the column {variables[at.index(-1)]}.")
    raw = table.to_numpy(object)[:, at]
    some = list(map(plain, raw.ravel()[:SAMPLED_CELLS]))
    if not decimal:
        decimal = "," if "," in "".join(some) else "."
    # The mark that reads the most cells as numbers is used. The expected one wins a tie.
    decimal = max([decimal, ".", ","], key=lambda mark: np.isfinite(parsed(some, mark)).sum())

    missing = set(map(plain, ["", *file["missing"], *file["missing_numbers"]]))
    answers = {
        name: dict(zip(map(spelling, answer_scale["answers"]), answer_scale["scores"], strict=True))
        for answer_scale in file["scales"]
        for name in answer_scale["variables"]
    }
    zeros = file["zeros"]
    marks = dict.fromkeys(map(plain, zeros["gaps"]), 0) | dict.fromkeys(map(plain, zeros["ticks"]), 1)
    has_zeros = np.isin(variables, zeros["variables"])
    x = np.empty((len(table), len(at)))
    missing_codes = parsed(file["missing"], decimal)
    for j, (name, cells) in enumerate(zip(variables, raw.T, strict=True)):
        texts = list(map(plain, cells))
        scores = answers.get(name, {})
        x[:, j] = parsed(texts, decimal)
        is_odd = ~np.isfinite(x[:, j])
        x[np.isin(x[:, j], missing_codes), j] = np.nan
        for i, text in enumerate(texts):
            if scores and (answer := spelling(cells[i])) in scores:
                x[i, j] = np.nan if scores[answer] is None else scores[answer]
            elif has_zeros[j] and text in marks:
                x[i, j] = marks[text]
            elif text in missing:
                x[i, j] = np.nan
            elif is_odd[i]:
                notes[i] = f"{name} is no plain number: {cells[i]}"
    for far in file["far_codes"]:
        x[(x == far["code"]) & np.isin(variables, far["variables"])] = np.nan
    return x


def date_key(text: str, order: str | None) -> list[int]:
    """Return numbers that sort as the date does. `order` is that of its parts, such as "dmy", or None."""
    parts = re.findall(r"\d+", text)
    year_first = len(parts[0]) >= 4
    if re.search("[A-Za-z]{2}|오[전후]|午", text) or not (year_first or (order and len(parts) >= 3)):
        raise ValueError(f"Write the dates as 2024-01-31 or 2024-01-31 15:00, not as {text}.")
    if year_first or not order:
        return list(map(int, parts))
    year, month, day = (int(parts[order.index(letter)]) for letter in "ymd")
    if year <= 99:
        year = FIRST_YEAR + (year - FIRST_YEAR) % 100
    return [year, month, day, *map(int, parts[3:])]


def row_means(x: np.ndarray) -> np.ndarray:
    """Return a column of each row's mean over the cells that are not NaN."""
    return np.nansum(x, axis=1, keepdims=True) / np.sum(~np.isnan(x), axis=1, keepdims=True)


def shares(x: np.ndarray) -> np.ndarray:
    """Return each cell's share of its row's total, or NaN for a negative cell."""
    return np.where(x < 0, np.nan, x) / np.nansum(x, axis=1, keepdims=True)


def transformed(x: np.ndarray, step: Model) -> np.ndarray:
    """Apply a step that takes each row by itself. Where the step is undefined, the result is not finite."""
    match step["step"]:
        case "log":
            return np.log(x)
        case "log1p":
            return np.log1p(x)
        case "logcpm":
            return np.log2(shares(x) * 1e6 + 1)
        case "logdepth":
            return np.log2(shares(x) * step["depth"] + 2)
        case "hellinger":
            return np.sqrt(shares(x))
        case "clr":
            logs = np.log(np.where(x == 0, step["zero"], x))
            return logs - row_means(logs)
        case "snv":
            x = x - np.fmin.reduce(x, axis=1, keepdims=True)  # so that equal values become exactly 0
            n = np.sum(~np.isnan(x), axis=1, keepdims=True)
            x = x - row_means(x)
            return x / np.sqrt(row_means(x**2) * n / (n - 1))
        case "msc":
            # Each row is regressed on the reference, and the fitted offset and slope are removed.
            reference = np.where(np.isnan(x), np.nan, step["reference"])
            across = reference - row_means(reference)
            up = x - row_means(x)
            covariance = row_means(across * up)
            rounding = ROUNDING * row_means(abs(across * x) + abs(reference * up))
            covariance[abs(covariance) <= rounding] = 0
            slope = covariance / row_means(across**2)
            return up / slope + row_means(reference)
        case "savgol":
            at = np.arange(x.shape[1])
            gaps = np.isnan(x)
            out = np.full(x.shape, np.nan)
            for i in np.flatnonzero(~gaps.all(axis=1)):
                bridged = np.interp(at, at[~gaps[i]], x[i, ~gaps[i]])
                # Subtracting the lowest value first keeps a flat row exactly flat.
                lowest = bridged.min()
                out[i] = savgol_filter(bridged - lowest, step["window"], 2, step["derivative"])
                if step["derivative"] == 0:
                    out[i] += lowest
            return np.where(gaps, np.nan, out)
    raise ValueError(f"This script does not know the step {step['step']}.")


def step_codes(step: Model, table: pd.DataFrame, file: Model) -> np.ndarray:
    """Return each row's place among the levels of a step's category or batch, or −1."""
    blank = set(map(plain, ["", *file["missing"]]))
    cells = ["(blank)" if plain(cell) in blank else cell for cell in column(table, step["column"])]
    return level_codes(cells, step["levels"])


def prepared(x: np.ndarray, step: Model, table: pd.DataFrame, file: Model, notes: np.ndarray) -> np.ndarray:
    """Return the rows after one of the model's steps.

    A row that the step cannot take gets an entry in `notes`, and takes no further part.
    """

    def refuse(rows: Any, why: str) -> None:
        notes[np.asarray(rows, bool) & (notes == "")] = why

    match step["step"]:
        case "keep":
            return x[:, np.array(step["positions"], int) - 1]
        case "zeros_as_missing":
            return np.where(x == 0, np.nan, x)
        case "require_all":
            refuse(np.isnan(x).any(axis=1), "It has missing values")
            return x
        case "require_any":
            refuse(np.isnan(x).all(axis=1), "It has no value")
            return x
        case "levels" | "adjust":
            codes = step_codes(step, table, file)
            refuse(codes < 0, f"Its {step['column']} is a level that the model lacks")
            if step["step"] == "levels":
                return np.hstack([x, np.eye(len(step["levels"]))[codes]])
            offsets = np.array(step["offsets"])[codes]
            return x - np.pad(offsets, ((0, 0), (0, x.shape[1] - offsets.shape[1])))
        case "differences":
            dates = [str(cell) for cell in column(table, step["column"])] if step["column"] else []
            if dates:
                refuse([not re.search(r"\d", date) for date in dates], "It has no date")
            rows = np.flatnonzero(notes == "").tolist()
            rows.sort(key=lambda row: date_key(dates[row], step["order"]) if dates else [row])
            notes[rows[:1]] = "It has no earlier row"
            x[rows[1:]] = np.diff(x[rows], axis=0)
            return x
    out = transformed(x, step)
    refuse((~np.isnan(x) & ~np.isfinite(out)).any(axis=1), f"The step {step['step']} cannot take its values")
    return out


def at_common_variance(z: np.ndarray, table: pd.DataFrame, model: Model) -> np.ndarray:
    """Return Z without the extra variance that the rough mean of a small batch gives its new rows."""
    z = z.copy()
    for step in model["steps"]:
        if step["step"] == "adjust":
            variances = np.array(step["variances"])[step_codes(step, table, model["file"])]
            z[:, : len(step["offsets"][0])] /= np.sqrt(variances)[:, None]
    return z


def q_with_gaps(z: np.ndarray, gaps: np.ndarray, all_axes: np.ndarray, model: Model) -> float:
    """Return the Q of a row's measured cells, on the scale of complete rows; 0 if they are too few."""
    axes = all_axes[~gaps]
    weights = np.array(model["residual_shares"])
    p = model["dimensions"]
    k = axes.shape[1]
    scores = np.linalg.solve(axes.T @ axes + RIDGE * np.eye(k), axes.T @ z[~gaps])
    q = np.sum((z[~gaps] - axes @ scores) ** 2)
    m = p - np.sum(weights[gaps] > 0)  # the dimensions that were measured
    held = weights[~gaps].sum()  # their share of a complete row's residual
    if m == p:
        return float(q)
    if m <= k or held == 0:
        return 0.0
    q /= held * (1 - k / m) / (1 - k / p)
    if model["q_mean"] is None:
        return float(q)
    # The cube root of Q is close to normal, and varies more for fewer cells. So find the row's normal
    # deviate, and return the Q of a complete row with the same deviate.
    v = 2 / (9 * model["q_degrees"])
    own_v = v + 2 / 9 * (1 / (m - k) - 1 / (p - k))
    deviate = (np.cbrt(q / model["q_mean"]) - (1 - own_v)) / np.sqrt(own_v)
    return float(model["q_mean"] * max(1 - v + deviate * np.sqrt(v), 0) ** 3)


def t2_and_q(z: np.ndarray, gaps: np.ndarray, model: Model) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's distance from the centre within the components (T²), and off them (Q)."""
    axes = np.array(model["axes"])
    scores = z @ axes
    q = np.sum((z - scores @ axes.T) ** 2, axis=1)
    for i in np.flatnonzero(gaps.any(axis=1)):
        q[i] = q_with_gaps(z[i], gaps[i], axes, model)
    return np.sum((scores / model["deviations"]) ** 2, axis=1), q


@np.errstate(all="ignore")
def score(table: pd.DataFrame, model: Model, decimal: str = ".") -> pd.DataFrame:
    """Return the scores, T² and Q of each row of the table, with its cluster if the model has clusters.

    A row that cannot be scored has only its name, and the reason under "Not scored".
    """
    notes = np.full(len(table), "", object)
    x = numbers(table, model, decimal, notes)
    samples = labels(table, model)
    second = model["file"]["second_header"]
    summary = re.compile(model["file"]["summary_rows"])
    notes[[bool(summary.fullmatch(str(name).lower())) for name in samples]] = "It is named like a summary"
    if second["variables"]:
        cells = np.array([list(map(plain, column(table, name))) for name in second["variables"]], object).T
        notes[(cells == list(map(plain, second["cells"]))).all(axis=1)] = "It is part of the header"
    for step in model["steps"]:
        x = prepared(x, step, table, model["file"], notes)
    z = np.where((notes == "")[:, None], (x - model["origin"]) * model["weights"], 0)

    # A missing cell gets its expected value, given the rest of its row.
    filling = np.array(model["filling"])
    gaps = np.isnan(z)
    for i in np.flatnonzero(gaps.any(axis=1)):
        part = filling[gaps[i]]
        known = z[i, ~gaps[i]] @ filling[~gaps[i]]
        z[i, gaps[i]] = part @ np.linalg.solve(np.eye(len(known)) - part.T @ part, known)

    unrotated = z @ np.array(model["axes"])
    t2, q = t2_and_q(at_common_variance(z, table, model), gaps, model)
    beyond = (t2 > (model["t2_limit"] or np.inf)) | (q > (model["q_limit"] or np.inf))
    values = np.column_stack([z @ np.array(model["score_weights"]), t2, q, beyond])
    scored = pd.DataFrame(values, columns=[*model["components"], "T2", "Q", "Beyond a limit"])
    if clusters := model["clusters"]:
        distances = np.sum((unrotated[:, None] - np.array(clusters["centres"])) ** 2, axis=2)
        scored.insert(0, "Cluster", np.array(clusters["names"])[distances.argmin(axis=1)])
    scored.loc[notes != ""] = np.nan
    scored.insert(0, "Sample", samples)
    scored.insert(scored.shape[1], "Not scored", notes, allow_duplicates=True)
    return scored


def guarded(cell: Any) -> Any:
    """Return a cell with a ' in front if a spreadsheet could run it as a formula."""
    return f"'{cell}" if isinstance(cell, str) and re.search(FORMULA, cell) else cell


def main(rows: str, target: str = "scored-python.csv") -> None:
    """Score the file `rows`, write the result to `target`, and print how many rows were scored."""
    for needed in (rows, MODEL, __file__):
        if Path(target).exists() and Path(target).samefile(needed):
            raise ValueError(f"The result would overwrite {needed}. Give it another name.")
    model = load_model()
    table, decimal = read_rows(Path(rows), model)
    if not len(table):
        raise ValueError("The file has no row under its header.")
    scored = score(table, model, decimal)
    scored.map(guarded).rename(columns=guarded).to_csv(target, index=False, encoding="utf-8-sig")
    is_beyond = scored.iloc[:, -2]  # empty for a row that was not scored
    done = is_beyond.count()
    beyond = is_beyond.sum()
    if not done:
        raise ValueError(
            f"No row could be scored from the file, read as {model['file']['encoding']}. "
            f"{target} has each row's reason. The last is: {scored.iloc[-1, -1]!s}."
        )
    print(f"Scored {done} of {len(scored)} rows into {target}; {beyond:.0f} beyond a limit.")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    # A console may lack the letters of a file's name, which must not stop the script.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        main(*sys.argv[1:])
    except (OSError, ValueError, csv.Error) as error:
        sys.exit(str(error))
