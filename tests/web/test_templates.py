from pathlib import Path

import webref

LONGEST_LINE = 160


def test_no_template_has_a_line_too_long_to_read():
    templates = list((Path(webref.__file__).parent / "templates").rglob("*.*ml"))
    lines = [
        (path.name, line) for path in templates for line in path.read_text(encoding="utf-8").splitlines()
    ]
    assert len(templates) > 40
    assert [(name, line) for name, line in lines if len(line) > LONGEST_LINE] == []
