from functools import partial

import pytest
from network_rig import Party


@pytest.fixture
def party(project):
    """Call it, with a network's conditions or a `room`, once the project has its `scenes/main.yaml`."""
    return partial(Party, project)
