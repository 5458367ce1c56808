import pytest


@pytest.fixture(scope="session")
def toys(build, fixtures):
    return build(fixtures / "decode", "--td", "Little.td", "--td", "Big.td", "--td", "Bare.td")


@pytest.fixture(scope="session")
def machine_tools(tool):
    """Puts the tools that serving looks for into the cache."""
    return tool("llvm-mc"), tool("llvm-objdump")
