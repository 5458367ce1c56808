"""Nothing that is kept hides a change."""

from webref.web.app import create_app


def test_a_new_build_under_the_name_is_not_hidden(build, tmp_path):
    tree, index = tmp_path / "tree", tmp_path / "index"
    tree.mkdir()
    client = create_app(index).test_client()
    for value in ("1", "2"):
        (tree / "Toy.td").write_text(f"def A {{ int Size = {value}; }}")
        build(tree, "--td", "Toy.td", "--force", index=index)
        assert client.get("/api/v1/t/record/Toy/A").json["fields"]["Size"]["value"] == value
