import re
from pathlib import Path

import pytest
from jinja2 import DictLoader, UndefinedError, nodes

import webref
from webref.model.urls import Urls
from webref.web.app import create_app
from webref.web.templating import drawing

LONGEST_LINE = 160


def test_no_template_has_a_line_too_long_to_read():
    templates = list((Path(webref.__file__).parent / "templates").rglob("*.*ml"))
    lines = [
        (path.name, line) for path in templates for line in path.read_text(encoding="utf-8").splitlines()
    ]
    assert len(templates) > 40
    assert [(name, line) for name, line in lines if len(line) > LONGEST_LINE] == []


def test_drawing_leaves_the_store_to_the_queries():
    package = Path(webref.__file__).parent
    files = [*(package / "templates").rglob("*.html"), *(package / "web/fragments").glob("*.py")]
    used = {name for path in files for name in re.findall(r"(?<![.\w])snapshot\.(\w+)", path.read_text())}
    assert used == {"name", "manifest", "cached"}


def test_no_file_of_macros_keeps_the_first_snapshot_that_it_meets(tmp_path):
    """Such a file is loaded once, so only its macros may read `snapshot` and `url`."""
    environment = create_app(tmp_path).jinja_env
    sources = (environment.loader.get_source(environment, name)[0] for name in environment.list_templates())
    trees = map(environment.parse, sources)
    imports = [node for tree in trees for node in tree.find_all((nodes.Import, nodes.FromImport))]
    names = {node.template.value for node in imports if not node.with_context}
    assert "parts/common.html" in names
    assert all(vars(environment.get_template(name).module) for name in names)


def test_a_shared_macro_cannot_read_the_page(mini):
    environment = create_app(mini.folder.parent).jinja_env
    macros = "{% macro own(n) %}{{ n }} {{ snapshot.name }}{% endmacro %}"
    macros += "{% macro leak() %}{{ page }}{% endmacro %}"
    environment.loader = DictLoader({"parts/toy.html": macros})
    with drawing(mini, Urls("mini")):
        assert environment.from_string("{{ shared('toy.own', 1) }}").render() == "1 mini"
        with pytest.raises(UndefinedError, match="page"):
            environment.from_string("{{ shared('toy.leak') }}").render(page="one")
