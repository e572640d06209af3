import os

import pytest

# A real process would otherwise compile the scripts afresh.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
pytest.register_assert_rewrite("support")

from support.scratch import Scratch  # noqa: E402


@pytest.fixture
def ws(tmp_path):
    return Scratch(tmp_path / "workspace")
