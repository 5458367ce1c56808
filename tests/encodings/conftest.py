import pytest


@pytest.fixture(scope="session")
def toys(build, fixtures):
    return build(fixtures / "decode", "--td", "Little.td", "--td", "Big.td", "--td", "Bare.td")
