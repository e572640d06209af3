import os

import pytest

# The tests start thousands of processes, and each would otherwise compile the scripts afresh.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
pytest.register_assert_rewrite("support")

from support.scratch import Scratch  # noqa: E402

# These work through functions, or start few processes. Together they take under a minute.
QUICK = (
    *("test_layers.py", "dream/markdown/", "dream/language/", "dream/edits/", "dream/audit/"),
    *("dream/privacy/test_secrets.py", "autodream/test_judge.py", "autodream/test_compare.py"),
)


def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.removeprefix("tests/").startswith(QUICK):
            item.add_marker(pytest.mark.quick)


@pytest.fixture
def ws(tmp_path):
    return Scratch(tmp_path / "workspace")
