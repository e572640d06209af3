import pytest

pytest.register_assert_rewrite("support")

from support import Scratch  # noqa: E402


@pytest.fixture
def ws(tmp_path):
    return Scratch(tmp_path / "workspace")
