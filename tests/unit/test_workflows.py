"""The workflows' own scripts, run against a stand-in for GitHub's command."""

import os
import subprocess

import pytest

from tools import ROOT, book

pytestmark = pytest.mark.skipif(os.name == "nt", reason="The steps run on Linux.")


def run_step(name, gh):
    steps = book.read_yaml(ROOT / ".github/workflows/publish.yml")["jobs"]["publish"]["steps"]
    [script] = [step["run"] for step in steps if step.get("name") == name]
    variables = os.environ | {"GITHUB_REPOSITORY": "ada/course", "GITHUB_SHA": "mine"}
    command = ["bash", "-ec", f"gh() {{ {gh}; }}\n{script}"]
    return subprocess.run(command, env=variables, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize(
    ("gh", "goes_on"), [("echo mine", True), ("echo newer", False), ("return 1", False)]
)
def test_only_the_newest_commit_is_published(gh, goes_on):
    assert (run_step("Stop if main has moved on", gh).returncode == 0) == goes_on


def test_a_site_that_pages_does_not_serve_is_reported():
    off = run_step("Check that Pages is on", '[[ "$2" != */course/pages ]]')
    assert off.returncode == 1
    assert "ada/course/settings/pages" in off.stdout
    for on_or_published_elsewhere in ("true", "false"):
        assert run_step("Check that Pages is on", on_or_published_elsewhere).returncode == 0
