"""The Makefile's choice of a Python."""

import re
import shutil
import subprocess
import sys

import pytest

from tests import running

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The imitations need Linux.")


@pytest.mark.parametrize(
    ("installed", "chosen"),
    [
        ({"python3": (3, 15), "python3.12": (3, 12)}, "python3.12"),
        ({"python3": (3, 13)}, "python3"),
        ({"python3": (3, 14, "darwin"), "python3.11": (3, 11)}, "python3.11"),
        ({"python3": (3, 14)}, "python3"),
        ({"python3": (3, 14, "darwin")}, None),
        ({"python3": (3, 10)}, None),
    ],
)
def test_make_picks_a_python_with_wheels_or_stops_with_a_sentence(tmp_path, installed, chosen):
    for name, (major, minor, *system) in installed.items():
        (tmp_path / name).write_text(
            f"#!{sys.executable}\nimport platform, sys\n"
            f"sys.version_info, sys.platform = ({major}, {minor}, 0), {[*system, 'linux'][0]!r}\n"
            "platform.machine = lambda: 'x86_64'\n"
            f"exec(sys.argv[2]) if sys.argv[1] == '-c' else print('chose {name}.')\n"
        )
        (tmp_path / name).chmod(0o755)
    (tmp_path / "requirements.txt").touch()
    make = running.required(shutil.which("make"), "Install make.")
    command = [make, "-f", running.ROOT / "Makefile", "run"]
    ended = subprocess.run(command, cwd=tmp_path, env={"PATH": tmp_path}, capture_output=True, text=True)
    assert re.findall(r"chose (\S+)\.", ended.stdout) == ([chosen] if chosen else [])
    assert ("needs Python 3.11 to 3.13" in ended.stderr) == (chosen is None)
