"""A build hook that puts the page into the wheel as one package, `pca_page`.

In the checkout, `app.py`, `assets`, `callbacks` and `layouts` are at the top, as in any Dash project.
Installed under those names, they would collide with a user's own Dash project. They keep their places
relative to each other, so a path from one of them to another holds in both the checkout and the wheel.
"""

import ast
import shutil
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGE = "pca_page"
FOLDERS = ("assets", "callbacks", "layouts")
MOVED_MODULES = ("app", "callbacks", "layouts")
# An editable install puts the checkout itself on the path, so its package only has to lead there.
EDITABLE_APP = "from app import __getattr__, create_app, main\n"


class PageHook(BuildHookInterface):
    """Assemble the package in a temporary folder, and add that folder to the wheel."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Make the package. Hatch's `version` is "standard" or "editable"."""
        self._staging = tempfile.TemporaryDirectory()
        package = Path(self._staging.name)
        if version == "editable":
            (package / "app.py").write_text(EDITABLE_APP, "utf-8")
        else:
            copy_page(Path(self.root), package)
        (package / "__init__.py").write_text('"""The page of PCA Dashboard, and its app."""\n', "utf-8")
        build_data["force_include"][str(package)] = PACKAGE

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        """Remove the temporary folder."""
        self._staging.cleanup()


def copy_page(checkout: Path, package: Path) -> None:
    """Copy the page's files into the package's folder, and make their imports name the package."""
    shutil.copy(checkout / "app.py", package)
    for name in FOLDERS:
        shutil.copytree(checkout / name, package / name, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for path in package.rglob("*.py"):
        path.write_bytes(with_package_imports(path.read_bytes(), str(path.relative_to(package))))


def with_package_imports(code: bytes, file_name: str) -> bytes:
    """Return the code with `from layouts…` changed to `from pca_page.layouts…`, and so for each moved module.

    Every line keeps its number, so a traceback from an installed copy can be read against the checkout.
    """
    lines = code.splitlines(keepends=True)
    for node in ast.walk(ast.parse(code, file_name)):
        if isinstance(node, ast.ImportFrom) and node.level == 0 and _is_moved(node.module or ""):
            old, new = f"from {node.module} ", f"from {PACKAGE}.{node.module} "
            lines[node.lineno - 1] = lines[node.lineno - 1].replace(old.encode(), new.encode(), 1)
        elif isinstance(node, ast.Import) and any(_is_moved(alias.name) for alias in node.names):
            # A plain `import layouts.report` binds the name `layouts`, which no prefixed form would do.
            raise ValueError(f"{file_name}, line {node.lineno}: write this import as `from … import …`.")
    return b"".join(lines)


def _is_moved(module: str) -> bool:
    return module.partition(".")[0] in MOVED_MODULES
