import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tools import PYTHON, ROOT
from tools.setup import activation, conda, environment, platforms


@pytest.mark.parametrize(
    ("system", "library", "for_notebooks", "for_book"),
    [
        ("linux-x86_64", ("glibc", "2.36"), "", ""),
        ("win-amd64", ("", ""), "", ""),
        ("macosx-10.15-universal2", ("", ""), "", ""),
        ("linux-aarch64", ("glibc", "2.39"), "", "no Quarto for Linux on Arm"),
        ("win-arm64", ("", ""), "by emulation", "by emulation"),
        ("linux-x86_64", ("glibc", "2.17"), "glibc 2.28", "glibc 2.28"),
        ("linux-x86_64", ("musl", "1.2.5"), "glibc 2.28", "glibc 2.28"),
        ("freebsd-14-amd64", ("", ""), "no build for freebsd", "no build for freebsd"),
    ],
)
def test_a_platform_that_cannot_work_is_named(
    monkeypatch, system, library, for_notebooks, for_book
):
    monkeypatch.setattr(platforms.sysconfig, "get_platform", lambda: system)
    monkeypatch.setattr(platforms.platform, "libc_ver", lambda: library)
    for quarto, cause in {False: for_notebooks, True: for_book}.items():
        obstacle = platforms.obstacle(Path("my course"), quarto=quarto)
        assert cause in obstacle if cause else obstacle == ""


def test_an_apostrophe_in_the_path_is_refused_where_it_breaks_python(monkeypatch):
    monkeypatch.setattr(platforms.sysconfig, "get_platform", lambda: "macosx-14.0-arm64")
    assert "holds '. Move or rename" in platforms.obstacle(Path("Zoé's course"), quarto=False)


def test_on_windows_a_space_that_remains_in_the_path_is_refused(monkeypatch, tmp_path):
    monkeypatch.setattr(environment, "WINDOWS", True)
    monkeypatch.setattr(environment, "HOME", tmp_path / "My course")
    assert "Move the book" in environment.obstacle()


def test_the_windows_script_names_the_old_path_once_and_holds_no_users_name(tmp_path):
    hooks = tmp_path / "Zoé/book/etc/conda/activate.d"
    hooks.mkdir(parents=True)
    (hooks / "quarto.bat").touch()
    script = activation.for_cmd(tmp_path / "Zoé/book")
    assert script.isascii()
    assert script.count("%PATH%") == 1
    assert r'@call "%CONDA_PREFIX%\etc\conda\activate.d\quarto.bat"' in script
    assert r"%CONDA_PREFIX%\Scripts;" in script


def test_a_users_own_python_does_not_reach_quarto(monkeypatch, capfd):
    for name in ("QUARTO_PYTHON", "PY_PYTHON", "PYTHONHOME"):
        monkeypatch.setenv(name, "theirs")
    report = "import json, os; print(json.dumps(dict(os.environ)))"
    assert environment.run("python", "-c", report) == 0
    variables = json.loads(capfd.readouterr().out)
    assert "theirs" not in variables.values()
    assert os.path.samefile(variables["QUARTO_PYTHON"], conda.python_in(environment.BOOK))


def test_a_mistake_in_the_settings_stops_a_first_run_before_the_installation(tmp_path):
    shutil.copytree(ROOT / "tools", tmp_path / "tools")
    for name in ("run.py", ".python-version"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "course.yml").write_text("seed: many\n", encoding="utf-8")
    result = subprocess.run([sys.executable, tmp_path / "run.py", "build"], capture_output=True)
    assert result.returncode == 1
    assert b"`seed` should be a whole number" in result.stderr
    assert not (tmp_path / ".conda/book").exists()


def test_an_older_python_is_told_what_it_needs(tmp_path):
    shutil.copy(ROOT / "run.py", tmp_path)
    (tmp_path / ".python-version").write_text("3.99\n", encoding="utf-8")
    result = subprocess.run([sys.executable, tmp_path / "run.py", "build"], capture_output=True)
    assert b"needs Python 3.99 or later" in result.stderr


def test_a_step_is_repeated_only_after_a_failure_or_a_change(tmp_path):
    listed, codes = tmp_path / "list", [0, 0, 1]
    listed.write_bytes(b"one")
    step = conda.Step("things", tmp_path / "receipt", [listed], codes.pop)
    with pytest.raises(SystemExit, match="Could not install things"):
        step.ensure()
    step.ensure()
    step.ensure()
    assert len(codes) == 1
    listed.write_bytes(b"two")
    step.ensure()
    assert codes == []


def test_binder_and_this_environment_have_the_python_that_the_project_names():
    # Binder reads its own file, and knows nothing of .python-version.
    assert (ROOT / "binder/runtime.txt").read_text(encoding="utf-8").strip() == f"python-{PYTHON}"
    assert sys.version.startswith(f"{PYTHON}.")
