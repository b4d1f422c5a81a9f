"""`python run.py publish`: build the students' edition, and make it the site's branch."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tools import ROOT, BuildError, course
from tools.commands import arguments, build
from tools.course import SITE_BRANCH
from tools.notebooks.archive import ARCHIVE
from tools.render import editions
from tools.render.stage import Options

_BRANCH = f"refs/heads/{SITE_BRANCH}"
_SETTINGS = ("user.name=Course site", "user.email=", "core.autocrlf=false")


def destination(root: Path, given: str | None) -> str:
    """Return the address of a repository, given as an address, a folder or a remote's name."""
    if not (target := given or course.read(root).published_to):
        raise BuildError(
            "There is nowhere to publish to. In course.yml, set `repository`, or "
            "`site_repository` if the source is private."
        )
    address = _git(root, "ls-remote", "--get-url", "--", target)
    return str((root / address).resolve()) if (root / address).exists() else address


def fit_for_students(root: Path, site: Path) -> Path:
    if not ((site / editions.RECORD).exists() and (site / ARCHIVE).exists()):
        raise BuildError(f"{site} is not a site that `python run.py build` has made.")
    if editions.holds_withdrawn(root, site):
        raise BuildError(f"{site} holds solutions that are withheld. Nothing was published.")
    return site


def push(site: Path, address: str) -> None:
    """Replace the branch by one commit, with no history. A host may still keep the old one."""
    with TemporaryDirectory() as folder:

        def git(*words: str) -> str:
            return _git(site, f"--git-dir={folder}", "--work-tree=.", *words)

        _git(site, "init", "--quiet", "--bare", folder)
        git("add", "--all", "--force")
        old = git("ls-remote", "--", address, _BRANCH).partition("\t")[0]
        if old:
            git("fetch", "--quiet", "--depth=1", "--", address, _BRANCH)
            names = git("ls-tree", "--name-only", old).splitlines()
            if ARCHIVE not in names:
                raise BuildError(
                    f"The branch {SITE_BRANCH} there holds something other than this book's site. "
                    "Rename or delete it, or set `site_repository` in course.yml."
                )
            if "CNAME" in names:  # GitHub keeps the site's own domain in it.
                git("reset", "--quiet", old, "--", "CNAME")
        commit = git("commit-tree", "--no-gpg-sign", "-m", "Publish the site", git("write-tree"))
        git("push", f"--force-with-lease={_BRANCH}:{old}", "--", address, f"{commit}:{_BRANCH}")


def _git(folder: Path, *words: str) -> str:
    command = ["git", *(word for setting in _SETTINGS for word in ("-c", setting)), *words]
    try:
        return subprocess.check_output(command, cwd=folder, encoding="utf-8").strip()
    except FileNotFoundError:
        raise BuildError("Publishing needs git, which is not installed.") from None
    except subprocess.CalledProcessError:
        raise BuildError("git failed; the cause is above. Nothing was published.") from None


if __name__ == "__main__":
    try:
        given = arguments.parse()
        address = destination(ROOT, given.to)
        if given.site:
            push(fit_for_students(ROOT, ROOT / given.site), address)
        else:
            push(build.build(ROOT, Options(pdf=not given.no_pdf)), address)
    except BuildError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted.")
    print(f"The site is on the branch {SITE_BRANCH}.", course.read(ROOT).site_address)
