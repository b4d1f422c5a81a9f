import shutil

import pytest
from filelock import FileLock


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="add what is too slow for each push")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--full"):
        config.hook.pytest_deselected(items=[x for x in items if x.get_closest_marker("full")])
        items[:] = [item for item in items if not item.get_closest_marker("full")]


@pytest.fixture(scope="session")
def full(request):
    return request.config.getoption("--full")


@pytest.fixture(scope="session")
def made_once(tmp_path_factory, worker_id):
    """Fill a folder by calling `make(folder)`, unless another worker has."""
    base = tmp_path_factory.getbasetemp()

    def folder_from(name, make):
        folder = (base if worker_id == "master" else base.parent) / name
        with FileLock(f"{folder}.lock"):
            if not (folder / "ready").exists():
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                make(folder)
                (folder / "ready").touch()
        return folder

    return folder_from
