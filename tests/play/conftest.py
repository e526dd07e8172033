import pytest
from window_rig import x_server


@pytest.fixture(scope="module")
def env():
    with x_server() as env:
        yield env
