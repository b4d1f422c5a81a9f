def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="add what is too slow for each push")
