"""Print the table of rates for untidy tables. Name some topics to run only those."""

import argparse
import importlib
import tempfile
import zlib
from pathlib import Path

import numpy as np

from benchmarks.tables import print_markdown
from benchmarks.untidy.lab import Lab, Trial
from pca_server.services import Services
from pca_server.settings import Settings

TOPICS = ["components", "groups", "clusters", "estimates", "alarms"]


def measure(trial: Trial, runs: int, seed: int) -> list[str]:
    """Run a trial so many times, and return its row of the table. Each trial has its own random numbers."""
    rng = np.random.default_rng([seed, zlib.crc32(f"{trial.table}{trial.outcome}".encode())])
    with tempfile.TemporaryDirectory() as folder:
        services = Services(Settings(data_dir=Path(folder)))
        rate = np.mean([trial.run(Lab(services, rng)) for _ in range(runs)])
        services.stop()
    return [trial.table, trial.outcome, trial.aim, f"{rate:z.1%}"]


def main() -> None:
    """Run the trials of the topics that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", default=TOPICS, help=", ".join(TOPICS))
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    modules = [importlib.import_module(f"benchmarks.untidy.{topic}") for topic in options.topics]
    rows = (measure(trial, options.runs, options.seed) for module in modules for trial in module.TRIALS)
    print_markdown(["Table", "What is counted", "Aim", "Rate"], rows)


if __name__ == "__main__":
    main()
