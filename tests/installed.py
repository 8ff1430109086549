"""Install the project in each way that a user might, and try it from a Dash project of the user's own."""

import gzip
import json
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from tests.pca_server.visitor import Visitor
from tests.running import DIRECT, ROOT, free_port, started
from tests.tables import SURVEY

PACKAGES = {"pca_core", "pca_dashboard", "pca_page", "pca_server"}


def run(*command):
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)


def make_users_project(folder):
    """Make a project with the same top-level names as the checkout, none of which may be used."""
    for name in ("app.py", "layouts/__init__.py", "callbacks/__init__.py", "assets/users-own.js"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"raise RuntimeError('The user’s own {name} was run.')\n", "utf-8")


def check_names(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    top_level = {name.partition("/")[0] for name in names}
    assert all(name.startswith("pca_") for name in top_level), top_level
    assert {name for name in top_level if not name.endswith(".dist-info")} == PACKAGES, top_level
    assert not [name for name in names if "__pycache__" in name]


def try_out(command, port, project):
    settings = {"PCA_DATA_DIR": project / "data", "PCA_OPEN_UPLOADS": 1}
    with started(command, port, project / "log", settings=settings, cwd=project) as server:

        def get(path, body=None):
            with DIRECT.open(server.url + path, body) as reply:
                return reply.read().decode()

        # A packed file is read by a child process, which must find the installed package too.
        dataset = json.loads(get("/api/datasets?name=survey.csv.gz", gzip.compress(SURVEY.encode())))["id"]
        assert round(json.loads(get(f"/api/datasets/{dataset}/pca"))["eigenvalues"][0], 6) == 2.430291
        index = get(f"/d/{dataset}")
        assert "assets/page.js" in index and "assets/css/base.css" in index and "users-own" not in index
        assert "pca.redraw" in get("/assets/page.js") and get("/assets/css/base.css")
        assert "PC1" in json.dumps(Visitor(server.url).page("/examples/grades")["content"])
        assert "84.8%" in get(f"/api/datasets/{dataset}/export/report.html")


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        programs, project = folder / "venv" / "bin", folder / "project"
        make_users_project(project)
        # This builds the sdist, and then the wheel from the sdist, as installing an sdist does.
        run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
        wheel = next(folder.glob("*.whl"))
        check_names(wheel)
        run(sys.executable, "-m", "venv", folder / "venv")
        for source in ([wheel], [f"git+{ROOT.as_uri()}"], ["--editable", ROOT]):
            run(programs / "pip", "install", "--constraint", ROOT / "requirements.txt", *source)
            port = free_port()
            try_out([programs / "pca-dashboard", "--no-browser", "--port", port], port, project)
            if source == [wheel]:
                # Unlike the command, gunicorn puts the working directory first on the path.
                port = free_port()
                options = ["--config", ROOT / "gunicorn.conf.py", "--workers=1", f"--bind=127.0.0.1:{port}"]
                try_out([programs / "gunicorn", "pca_page.app:server", *options], port, project)
            run(programs / "pip", "uninstall", "--yes", "pca-dashboard")
    print("The wheel, the git URL and an editable install all serve from a folder with its own app.py.")


if __name__ == "__main__":
    main()
