import pytest

from webref.queries.explain.answers import ExplainRequest
from webref.queries.explain.page import explain_page


@pytest.fixture
def explained(llvm):
    """explained("s_endpgm", cpu="gfx942") is the page of some AMDGPU code."""

    def explain(text, snapshot=llvm, unit="", **options):
        if isinstance(text, bytes):
            return explain_page(snapshot, unit, ExplainRequest(**options), text)
        return explain_page(snapshot, unit, ExplainRequest(text, **options))

    return explain
