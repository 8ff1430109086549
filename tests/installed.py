"""Installs the project as a user would, from a built wheel and from its git URL, and tries it elsewhere."""

import gzip
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.running import DIRECT, ROOT, free_port, started
from tests.tables import SURVEY


def run(*command):
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)


def try_out(programs, folder):
    port = free_port()
    command = [programs / "pca-dashboard", "--no-browser", "--port", port]
    with started(
        command, port, folder / "log", settings={"PCA_DATA_DIR": folder / "data"}, cwd=folder
    ) as server:

        def get(path, body=None):
            with DIRECT.open(server.url + path, body) as reply:
                return reply.read().decode()

        # A packed file is read by a child process, which must find the installed package too.
        dataset = json.loads(get("/api/datasets?name=survey.csv.gz", gzip.compress(SURVEY.encode())))["id"]
        assert round(json.loads(get(f"/api/datasets/{dataset}/pca"))["eigenvalues"][0], 6) == 2.430291
        assert "assets/page.js" in get("/") and "pca.redraw" in get("/assets/page.js")
        assert "84.8%" in get(f"/api/datasets/{dataset}/export/report.html")
    example = "from pca_server.examples import EXAMPLES; assert EXAMPLES['grades'].content()"
    run(programs / "python", "-I", "-c", example)


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        programs = folder / "venv" / "bin"
        run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT)
        run(sys.executable, "-m", "venv", folder / "venv")
        for source in (next(folder.glob("*.whl")), f"git+{ROOT.as_uri()}"):
            run(programs / "pip", "install", "--constraint", ROOT / "requirements.txt", source)
            try_out(programs, folder)
            run(programs / "pip", "uninstall", "--yes", "pca-dashboard")
    print("The wheel and the git URL both install and serve outside the checkout.")


if __name__ == "__main__":
    main()
