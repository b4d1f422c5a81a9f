"""Build, test, run or publish the book. The Python in `.python-version`, or later, is enough."""

import sys
from pathlib import Path

# Checked before the imports, which an older Python cannot even read.
needed = Path(__file__).with_name(".python-version").read_text(encoding="utf-8").strip()
if sys.version_info < tuple(map(int, needed.split("."))):
    sys.exit(
        f"The book needs Python {needed} or later, and this is {sys.version.split()[0]}. "
        "Get it from https://www.python.org/downloads/."
    )

from tools import ROOT, BuildError  # noqa: E402
from tools.commands import arguments  # noqa: E402
from tools.setup import environment  # noqa: E402


def main() -> int:
    options = arguments.parse()
    if obstacle := environment.obstacle():
        raise BuildError(obstacle)
    testing = options.command == "test"
    browser = testing and not options.quick
    steps = environment.steps(
        test_tools=testing, browser=browser, lab=browser or options.command == "lab"
    )
    if not all(step.done for step in steps):
        environment.use_installers_libraries()
        from tools import course

        course.read(ROOT)  # A mistake in it should not wait for the installation.
        for step in steps:
            step.ensure()
    return environment.run("python", "-m", f"tools.commands.{options.command}", *sys.argv[1:])


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BuildError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
