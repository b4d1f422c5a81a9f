"""Let a package import each of its names on first use.

The build executes a page again when a file that it opened has changed, so a page should open only
the modules that it uses.
"""

import ast
import inspect
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType


def lazy_names(name: str) -> tuple[list[str], Callable[[str], object], Callable[[], list[str]]]:
    """Return `__all__`, `__getattr__` and `__dir__` for the package of this name.

    Its public names are those that it imports as `from module import thing as thing`, under
    `if TYPE_CHECKING`. Type checkers read the same lines, so there is one list to keep.
    """
    package = sys.modules[name]
    homes = _homes(package)

    def load(attribute: str) -> object:
        if homes.get(attribute, name) != name:
            value = getattr(import_module(homes[attribute]), attribute)
        elif attribute.isidentifier() and attribute[0] != "_" and find_spec(f"{name}.{attribute}"):
            value = import_module(f"{name}.{attribute}")
        else:
            message = f"module {name!r} has no attribute {attribute!r}"
            raise AttributeError(message, name=attribute, obj=package)
        setattr(package, attribute, value)
        return value

    constants_first = sorted(homes, key=lambda public: (not public.isupper(), public))
    return constants_first, load, lambda: sorted({*vars(package), *homes})


def _homes(package: ModuleType) -> dict[str, str]:
    """Map each public name of a package to the module that it comes from."""
    return {
        alias.name: node.module
        for node in ast.walk(ast.parse(inspect.getsource(package)))
        if isinstance(node, ast.ImportFrom) and node.module
        for alias in node.names
        if alias.asname == alias.name
    }
