"""Print the reference of `regbook` as Markdown, from the docstrings of its public names."""

import dataclasses
import importlib
import inspect
import platform
import re
import sys
from collections.abc import Iterator
from importlib import metadata
from typing import Any

MODULES = (
    "regbook",
    "regbook.estimators",
    "regbook.bases",
    "regbook.validation",
    "regbook.holdout",
    "regbook.bootstrap",
    "regbook.bayes",
    "regbook.kernels",
    "regbook.blur",
    "regbook.deblur_rules",
    "regbook.datasets",
    "regbook.summaries",
    "regbook.page",
    "regbook.figures",
    "regbook.display",
    "regbook.exercises",
    "regbook.steps",
)
LIBRARIES = (
    "numpy",
    "scipy",
    "pandas",
    "scikit-learn",
    "statsmodels",
    "scikit-image",
    "matplotlib",
    "plotly",
    "ipywidgets",
)


def blocks() -> Iterator[str]:
    for name in MODULES:
        module = importlib.import_module(name)
        yield f"## `{name}` {{#{name} .unnumbered}}"
        yield _prose(module)
        yield " · ".join(f"[`{member}`](#{name}.{member})" for member in module.__all__)
        for member in module.__all__:
            yield f"### `{member}` {{#{name}.{member} .unnumbered}}"
            yield from _entry(member, getattr(module, member))
    yield "## Versions {#regbook-versions .unnumbered}"
    pins = ", ".join(f"`{name}=={metadata.version(name)}`" for name in LIBRARIES)
    python = ".".join(platform.python_version_tuple()[:2])
    yield f"This edition was computed with Python {python}, and {pins}."
    yield "Binder and the archive of notebooks install the same versions."


def _entry(name: str, thing: Any) -> Iterator[str]:
    is_estimator = inspect.isclass(thing) and hasattr(thing, "get_params")
    if inspect.isfunction(thing) or is_estimator:
        yield f"```python\n{_signature(name, thing)}\n```"
    if not callable(thing) and not inspect.ismodule(thing):
        yield f"`{thing!r}`"
        return
    yield _prose(thing)
    if inspect.isclass(thing):
        if dataclasses.is_dataclass(thing):
            fields = [f.name for f in dataclasses.fields(thing) if not f.name.startswith("_")]
            yield "Fields: " + ", ".join(f"`{field}`" for field in fields) + "."
        for member, value in inspect.getmembers(thing):
            if not member.startswith("_") and (text := _member_prose(value)):
                call = _signature(member, value) if inspect.isfunction(value) else member
                yield f"**`.{' '.join(call.split())}`** {text}"


def _member_prose(value: Any) -> str:
    own = inspect.isfunction(value) or (hasattr(value, "__get__") and not callable(value))
    # What an estimator inherits is in scikit-learn's own reference.
    inherited = str(getattr(value, "__module__", "")).startswith("sklearn")
    return _prose(value) if own and not inherited else ""


def _signature(name: str, function: Any) -> str:
    """Return the call as a reader would type it: with its defaults, and without types."""
    parameters = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    text = re.sub(r"<function (\S+) at \w+>", r"\1", str(inspect.Signature(bare)))
    text = text.replace("<lambda>", "...")
    return name + (text if len(name + text) <= 88 else f"(\n    {text[1:-1]}\n)")


def _prose(thing: Any) -> str:
    text = inspect.getdoc(thing) or ""
    return re.sub(r"(?m)^>>> .*(\n.+)*", lambda example: f"```python\n{example[0]}\n```", text)


if __name__ == "__main__":
    sys.stdout.buffer.write("\n\n".join(blocks()).encode())
