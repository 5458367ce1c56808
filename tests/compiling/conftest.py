import pytest

from webref.queries.compiling.page import Terms


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """A busy machine must not meet the limit on time."""
    monkeypatch.setattr("webref.web.pages.compiling.VISITOR", Terms(seconds=300))


@pytest.fixture(scope="session")
def compiled(client_of):
    """compiled(snapshot, "AMDGPU", source, cpu=["gfx942"]) is the compile page's JSON twin."""

    def post(snapshot, unit, source, status=200, **fields):
        route = f"/api/v1/{snapshot.name}/compile/{unit}"
        response = client_of(snapshot).post(route, data={"source": source, **fields})
        assert response.status_code == status, response.text[:500]
        return response.json

    return post


@pytest.fixture(scope="session")
def sample(pytestconfig):
    return lambda name: (pytestconfig.rootpath / "webref/queries/compiling/samples" / name).read_text()


@pytest.fixture(scope="session", autouse=True)
def compilers(tool):
    """The server installs nothing."""
    return {name: tool(name) for name in ("llc", "clang")}
