"""The list of examples. Each is stored the first time that someone opens it."""

import io
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from pca_dashboard.errors import NotFound
from pca_dashboard.table import Reading
from pca_dashboard.view import View
from pca_server.examples import generated
from pca_server.services import Services
from pca_server.store.records import Dataset
from pca_server.uploads import intake


@dataclass(frozen=True)
class Example:
    """An example's file, with how it is read and the view in which it opens."""

    title: str
    about: str  # a line that describes it on the start page
    file_name: str
    generate: Callable[[], bytes] | None = None  # makes the file; None if the file lies in this folder
    reading: Reading = field(default_factory=Reading)
    view: View = field(default_factory=View)

    def content(self) -> bytes:
        """Return the bytes of the example's file."""
        if self.generate:
            return self.generate()
        return Path(__file__).with_name(self.file_name).read_bytes()


EXAMPLES = {
    "survey": Example("Survey", "What 16 people look for in a computer", "survey.csv"),
    "grades": Example("Grades", "Five made-up pupils' marks, in Japanese", "grades.csv"),
    "cement": Example(
        "Cement", "Hald's 13 batches of 4 ingredients", "cement.txt", reading=Reading(transpose=True)
    ),
    "iris": Example("Iris", "150 flowers of three species", "iris.csv", generated.iris),
    "cities": Example(
        "Cities",
        "A map from the distances between 12 cities",
        "cities.csv",
        generated.cities,
        view=View(flip="1-2"),
    ),
    "cloud": Example(
        "Step by step",
        "The method, on 1,000 simulated points",
        "simulated-cloud.csv",
        generated.cloud,
        view=View(scale=False, k=1, tab="steps"),
    ),
    "tissues": Example(
        "Synthetic tissues",
        "Eight tissues by 18,000 simulated genes",
        "synthetic-tissues.csv",
        generated.tissues,
        view=View(scale=False, labels=0, arrows=6),
    ),
}


def open_example(services: Services, name: str) -> tuple[Dataset, View]:
    """Return an example's dataset and the view in which it opens. The first call stores it."""
    if name not in EXAMPLES:
        raise NotFound("There is no example at this link.")
    example = EXAMPLES[name]
    if not services.store.find("example = ?", name):
        content = example.content()
        incoming = intake.Incoming(io.BytesIO(content), len(content))
        intake.upload(services, incoming, example.file_name, example.reading, example=name)
    return services.store.find("example = ?", name)[0], example.view
