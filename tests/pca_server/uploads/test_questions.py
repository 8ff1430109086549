"""What holds for the questions of all detectors together."""

import shutil
import subprocess

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from pca_dashboard.errors import Unreadable
from pca_dashboard.reading import read_table
from pca_dashboard.table import Reading
from pca_server.uploads.options import changed_reading
from tests.running import required

EXPORT_DATASETS = """
for (item in data(package = "datasets")$results[, "Item"]) {
  name <- sub(" .*", "", item)
  x <- get(name)
  if (!is.data.frame(x) && !(is.matrix(x) && !is.table(x))) next
  x <- as.data.frame(x)
  if (nrow(x) < 3 || sum(sapply(x, is.numeric)) < 2) next
  write.csv(x, paste0(name, ".csv"), row.names = !all(grepl("^[0-9]+$", rownames(x))))
}
"""
COLUMNS = {
    "name": lambda rng, n: [f"s{at}" for at in range(n)],
    "gene": lambda rng, n: [f"ENSG{at:06}" for at in range(n)],
    "site": lambda rng, n: [f"site {at // 3}" for at in range(n)],
    "analyte": lambda rng, n: [("pH", "Ca", "Mg")[at % 3] for at in range(n)],
    "sex": lambda rng, n: rng.choice(["Total", "Men", "Women"], n),
    "answer": lambda rng, n: rng.choice(["low", "middling", "tall"], n),
    "no": lambda rng, n: np.arange(1, n + 1),
    "rep": lambda rng, n: np.arange(n) % 3 + 1,
    "judge": lambda rng, n: 2100 + 7 * (np.arange(n) // 3),
    "year": lambda rng, n: 1990 + np.arange(n),
    "nm": lambda rng, n: 400 + 2.5 * np.arange(n),
    "target": lambda rng, n: rng.integers(0, 2, n),
    "value": lambda rng, n: rng.normal(50, 9, n).round(1),
    "ctrl_": lambda rng, n: (3.0 ** (np.arange(n) * 5 % 7) * rng.uniform(0.9, 1.1, n)).round(1),
    "count": lambda rng, n: [count or "" for count in rng.poisson(1.5, n)],
    "tick": lambda rng, n: rng.choice(["1", ""], n),
    "sensor": lambda rng, n: np.where(rng.random(n) < 0.2, -999, rng.normal(20, 3, n).round(1)),
    "constant": lambda rng, n: np.ones(n),
}
BLOCKS = st.lists(
    st.tuples(st.sampled_from(sorted(COLUMNS)), st.sampled_from([1, 1, 1, 2, 4])), min_size=1, max_size=5
)


def untidy(blocks, n, seed, summary, swapped):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            f"{name}{at + 1}" if width > 1 else name: COLUMNS[name](rng, n)
            for name, width in blocks
            for at in range(width)
        }
    )
    if summary:
        means = (1.02 * table.mean(numeric_only=True)).round(1)
        table = pd.concat([table.astype(object), pd.DataFrame([{**means, table.columns[0]: summary}])])
    return table.T.to_csv(header=False) if swapped else table.to_csv(index=False)


def answer_all(path, reading, report, depth):
    """Give each answer to each question, and go on from there. Reading raises if an answer is refused."""
    assert len(report.questions) <= 4
    for asked in report.questions if depth else []:
        for answer in (asked.reading, asked.keep):
            changed = changed_reading(reading, answer, {})
            after = read_table(path, changed)[1]
            assert asked.text not in [one.text for one in after.questions]
            answer_all(path, changed, after, depth - 1)


@settings(max_examples=60)
@given(
    BLOCKS,
    st.sampled_from([3, 6, 12, 30]),
    st.integers(0, 99),
    st.sampled_from(["", "", "League mean"]),
    st.booleans(),
)
def test_no_offered_answer_is_refused_and_either_ends_its_question(
    tmp_path_factory, blocks, n, seed, summary, swapped
):
    path = tmp_path_factory.mktemp("untidy") / "table"
    path.write_text(untidy(blocks, n, seed, summary, swapped), "utf-8")
    try:
        _, report = read_table(path, Reading())
    except Unreadable:
        return
    answer_all(path, Reading(), report, 2)


def test_fewer_than_one_in_five_of_rs_tidy_tables_gets_a_question(tmp_path):
    rscript = required(shutil.which("Rscript"), "Install R (Debian: r-base-core).")
    subprocess.run([rscript, "-"], input=EXPORT_DATASETS, text=True, cwd=tmp_path, check=True)
    asked = {path.stem: bool(read_table(path, Reading())[1].questions) for path in tmp_path.glob("*.csv")}
    assert len(asked) > 40 and sum(asked.values()) < len(asked) / 5
    assert not any(asked[name] for name in ("iris", "mtcars", "USArrests", "swiss", "USJudgeRatings"))
