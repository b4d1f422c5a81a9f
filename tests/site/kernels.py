"""Run a notebook in a kernel from another environment."""

import os
from collections import defaultdict

import nbclient
from jupyter_client import AsyncKernelManager

from regbook.page import NO_LONGER_HOLDS
from tools.setup import conda

# Without OPENBLAS_CORETYPE and its like, a notebook would round otherwise than the site did.
_PASSED_ON = ("PATH", "SYSTEMROOT", "OPENBLAS_", "NPY_")


def laptop_python(unpacked):
    return conda.python_in(unpacked / ".conda/notebooks")


def execute(notebook, python, folder, home, *, offline=True):
    """Run the notebook, and return what each output that was updated has shown, in order."""
    shown = defaultdict(list)

    class Manager(AsyncKernelManager):
        def format_kernel_cmd(self, extra_arguments=None):
            return [python, *super().format_kernel_cmd(extra_arguments)[1:]]

    class Client(nbclient.NotebookClient):
        def process_message(self, msg, cell, cell_index):
            if display_id := msg["content"].get("transient", {}).get("display_id"):
                shown[display_id].append(msg["content"]["data"])
            return super().process_message(msg, cell, cell_index)

    resources = {"metadata": {"path": folder}}
    client = Client(notebook, timeout=900, kernel_manager_class=Manager, resources=resources)
    kept = {name: value for name, value in os.environ.items() if name.startswith(_PASSED_ON)}
    empty_home = kept | {"HOME": str(home), "USERPROFILE": str(home)}
    client.execute(env=empty_home if offline else conda.clean_variables())
    return list(shown.values())


def complaints(notebook):
    """Return a notebook's warnings, and its notes that a claim of the book has failed."""
    streams = [out for cell in notebook.cells for out in cell.get("outputs", []) if "text" in out]
    return [out.text for out in streams if out.name == "stderr" or NO_LONGER_HOLDS in out.text]
