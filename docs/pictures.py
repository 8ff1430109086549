"""The script that takes the pictures of README.md and guide.md, by following the guide's steps.

Run it as `python -m docs.pictures`.
"""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.browsing import chromium
from tests import running
from tests.browser.driver import Dashboard
from tests.tables import questionnaire, spectra

MARGIN = 5  # pixels around the cards


def take(user: Dashboard, name: str, *cards: str) -> None:
    """Save a picture of the box around these cards, or of the whole window if none is named."""
    user.page.mouse.move(0, 0)
    user.page.evaluate("document.activeElement.blur(); scrollTo(0, 0)")
    user.page.wait_for_timeout(800)
    clip = None
    if cards:
        boxes = pd.DataFrame([user[f"#{card}-card"].bounding_box() for card in cards], dtype=float)
        x, y = boxes.x.min() - MARGIN, boxes.y.min() - MARGIN
        width = (boxes.x + boxes.width).max() + MARGIN - x
        height = (boxes.y + boxes.height).max() + MARGIN - y
        clip = {"x": x, "y": y, "width": width, "height": height}
    user.page.screenshot(
        path=Path(__file__).with_name("images") / f"{name}.png", clip=clip, full_page=bool(cards)
    )


def follow_check(user: Dashboard, fix: str) -> None:
    """Press the button with this fix in the list of things to know, and wait for the new headline."""
    before = user["#headline"].text_content()
    user.follow(fix)["#headline"].filter(has_not_text=before).wait_for()
    user.settle()


def overview(user: Dashboard) -> None:
    """Take the picture of the iris example, with a named component and group ellipses."""
    user.open("/examples/iris").tick("Plot options").type("Name of PC1", "Size").tick("Group ellipses")
    take(user.tick("Plot options"), "overview")


def items(user: Dashboard) -> None:
    """Take the picture of a questionnaire's rotated loadings and its adequacy."""
    user.upload(questionnaire()).press("Keep 3, as suggested").press("Variables")
    user.pick("Rotation", "Oblimin (correlated)")
    for number, name in enumerate(["Calm", "Warm", "Tidy"], 1):
        user.type(f"Name of RC{number}", name)
    take(user, "questionnaire", "loadings-table", "adequacy")


def gene_counts(user: Dashboard) -> None:
    """Take the picture of simulated gene counts, with a sample sheet and only the most variable genes."""
    rng = np.random.default_rng(0)
    names = [f"S{number:02}" for number in range(1, 13)]
    genes = 4000
    treated = np.arange(12) % 2
    line = np.arange(12) // 4
    # Each of the three cell lines, and the treatment, changes a tenth of the genes.
    effects = rng.normal(size=(4, genes)) * (rng.random((4, genes)) < 0.1)
    logs = rng.normal(4, 1.5, genes) + 1.4 * np.outer(treated, effects[3]) + 0.6 * effects[line]
    counts = rng.poisson(np.exp(logs + rng.normal(0, 0.15, logs.shape)) * rng.uniform(0.4, 2, (12, 1)))
    counts[:, rng.random(genes) < 0.3] = 0  # these genes are not expressed
    table = pd.DataFrame(counts.T, [f"gene{number:04}" for number in range(genes)], names)
    sheet = {
        "sample": names,
        "treatment": np.where(treated, "treated", "control"),
        "line": np.array([*"ABC"])[line],
    }
    user.upload(table.reset_index(names="gene"), "simulated-counts.csv")
    follow_check(user, "Samples are in columns")
    follow_check(user, "Use Log counts at equal depth")
    address = user.press("Data").page.url
    user.choose("#sample-sheet-card", pd.DataFrame(sheet))
    user.page.wait_for_url(lambda url: url != address)
    user.settle().press("Overview").menu("+ Add a step").click()
    user.page.get_by_role("option", name="Most variable").click()
    take(user.settle(), "gene-counts")


def monitoring(user: Dashboard) -> None:
    """Take the picture of the T² and Q charts for new spectra, of which the last have a fault."""
    table = spectra(140)
    # The last 20 spectra have a new peak, which grows.
    table.iloc[120:] += np.outer(np.linspace(0.03, 0.12, 20), np.exp(-(((np.arange(120) - 80) / 4) ** 2)))
    follow_check(user.upload(table[:100]), "Use SNV, unscaled")
    user.press("Components").press("Held-out error").press("Samples").choose("#sample-tools", table[100:])
    take(user.wait_for_setting("rows"), "monitoring", "order-t2", "order-q")


def segments(user: Dashboard) -> None:
    """Take the picture of simulated customers in three named clusters."""
    rng = np.random.default_rng(0)
    names = ["Visits", "Basket", "Share on offer", "Share online", "Years"]
    centres = np.array([[30, 25, 20, 15, 9], [12, 70, 15, 60, 6], [16, 30, 55, 30, 4]])
    values = centres[rng.integers(3, size=300)] + rng.normal(size=(300, 5)) * [3, 7, 5, 6, 1.2]
    user.upload(pd.DataFrame(values.clip(0).round(1), columns=names)).press("Groups").press("Use 3")
    for number, name in enumerate(["Regulars", "Bargain hunters", "Bulk online"], 1):
        user.type(f"Name of cluster {number}", name)
    take(user, "segments", "scores", "clusters")


def main() -> None:
    """Start a server and a browser, and take every picture."""
    with (
        tempfile.TemporaryDirectory() as name,
        running.dashboard(Path(name)) as server,
        chromium() as browser,
    ):
        for picture in (overview, items, gene_counts, monitoring, segments):
            picture(Dashboard(browser.new_page(viewport={"width": 1440, "height": 900}), server.url))


if __name__ == "__main__":
    main()
