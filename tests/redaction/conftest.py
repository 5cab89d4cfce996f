import pytest

import hanner


@pytest.fixture(scope="session")
def ready():
    return hanner.load()
