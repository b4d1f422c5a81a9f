"""The command line of `run.py`."""

import argparse
from pathlib import Path


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python run.py")
    commands = parser.add_subparsers(dest="command", required=True)

    build = commands.add_parser("build", help="do what a change requires, and write _book/")
    build.add_argument("page", nargs="?", type=Path, help="build this page alone")
    build.add_argument("--fresh", action="store_true", help="execute every page again")
    build.add_argument("--no-pdf", action="store_true", help="leave out the PDF")
    build.add_argument(
        "--instructor", action="store_true", help="write every solution too, to _instructor/"
    )

    test = commands.add_parser("test", help="check the code, the site and the notebooks")
    depth = test.add_mutually_exclusive_group()
    depth.add_argument("--quick", action="store_true", help="stop after the unit tests")
    depth.add_argument("--full", action="store_true", help="add what is too slow for each push")
    test.add_argument("--ignore-freeze", action="store_true", help="allow a stale _freeze")

    preview = commands.add_parser("preview", help="serve the site; render a page when it is saved")
    lab = commands.add_parser("lab", help="open JupyterLab on your own copy of the notebooks")
    for server, port in ((preview, 4200), (lab, 8888)):
        server.add_argument("--port", type=int, default=port)
        server.add_argument("--no-browser", action="store_true", help="do not open a browser")

    publish = commands.add_parser("publish", help="build the site, and push it to gh-pages")
    publish.add_argument("--to", help="a git address or remote, instead of that in course.yml")
    what = publish.add_mutually_exclusive_group()
    what.add_argument("--no-pdf", action="store_true", help="publish the site without a PDF")
    what.add_argument("--site", type=Path, help="push this built site, and build none")

    return parser.parse_args()
