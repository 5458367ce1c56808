"""OpenCL builtins. Expected values are worked out from fixtures/opencl, or read in LLVM 19's files."""

import pytest

from webref.catalog.opencl.comments import comments_by_builtin


@pytest.fixture(scope="module")
def kernel(build, fixtures):
    return build(fixtures / "opencl", "--td", "OpenCL=Kernel.td")


def overloads(page):
    return [(each["returns"], each["parameters"], each["extensions"]) for each in page["overloads"]]


def test_generic_types_advance_together_and_bring_their_extensions(kernel, api):
    page = api(kernel, "opencl/blend")
    assert overloads(page) == [
        ("float", ["float", "float"], []),
        ("half", ["half", "half"], ["cl_halves"]),
        ("float4", ["float4", "float"], []),
        ("half4", ["half4", "half"], ["cl_halves"]),
    ]
    assert page["attributes"] == {"const": 4}
    assert [line["line"] for source in page["signatures"] for line in source["lines"]] == [53]
    assert [section["title"] for section in page["sections"]] == ["Mixing Functions"]
    assert page["description"] == "Mixes x with <b>y</b>, lane by lane."


def test_qualifiers_versions_and_the_functions_own_extensions(kernel, api):
    peek, paint = api(kernel, "opencl/peek"), api(kernel, "opencl/paint")
    needs = ["cl_peek", "__opencl_c_peek", "cl_halves"]
    assert overloads(peek)[3] == ("half4", ["const __global half4 *"], needs)
    assert peek["overloads"][3]["anchor"] == "overload-const-global-half4-ptr"
    assert overloads(paint) == [("int", ["__write_only image2d_t"], [])]
    assert (peek["filters"]["version"], paint["filters"]["version"]) == (["2.0", "3.0"], ["1.0", "1.1"])
    assert overloads(api(kernel, "opencl/fetch4")) == [("int4", ["__private int *"], [])]


def test_the_list_filters_by_section_and_extension(kernel, api):
    def names(**query):
        return [item["name"] for item in api(kernel, "opencl/", **query)["items"]]

    assert names(section="Moving Functions") == ["fetch2", "fetch4", "paint", "peek"]
    assert names(extension="cl_halves") == ["blend", "peek"]
    assert "blend" in api(kernel, "opencl/blnd", status=404)["error"]


def test_a_comment_stays_text_and_shows_in_the_terminal(kernel, client_of, webref):
    assert "Mixes x with &lt;b&gt;y" in client_of(kernel).get("/t/opencl/blend").text
    shown = webref("show", "blend", "--index", kernel.folder.parent).stdout
    assert "Mixes x with <b>y</b>" in shown
    assert "half4 blend(half4, half)" in shown


@pytest.mark.parametrize(
    ("lines", "described"),
    [
        (["/** One. */", "a", "b"], {"a": ["One."]}),
        (["/** One. */", "a", "/** Two. */", "b"], {"a": ["One."], "b": ["Two."]}),
        (["/** One. */", "a", "/* Two. */", "a"], {"a": ["One.", "Two."]}),
        (["/** As b does. */", "a", "b", "c"], {"a": ["As b does."], "b": ["As b does."]}),
        (["/** As b does. */", "a", "// Others", "b"], {"a": ["As b does."]}),
        (["/** One. */", "get2", "get16_rte", "put2"], {"get2": ["One."], "get16_rte": ["One."]}),
        (["/** See putn. */", "get2", "put2"], {"get2": ["See putn."], "put2": ["See putn."]}),
        (["/** One. */", "exp", "exp2"], {"exp": ["One."]}),
        (["/** One. */", "", "#if X", "a", "#endif // X", "a"], {"a": ["One."]}),
        (["#if X", "/** Of nothing. */", "#endif", "a"], {}),
        (["/** Other Image Access */", "a"], {}),
        (["// A heading.", "a"], {}),
    ],
)
def test_a_neighbours_comment_is_never_attached(lines, described):
    text = "".join(f"int __ovld {line}(int);\n" if line.isidentifier() else f"{line}\n" for line in lines)
    found = comments_by_builtin("h", text)
    assert {name: [comment.text for comment in comments] for name, comments in found.items()} == described


@pytest.mark.browser
def test_the_overloads_filter_in_the_browser(kernel, serve, page):
    page.goto(f"{serve(kernel)}/opencl/blend?width=4")
    assert page.locator("[data-row]:visible").count() == 2
    page.select_option("select[name=extension]", "none")
    assert page.locator("[data-row]:visible code").all_inner_texts() == ["float4 blend(float4, float)"]
    assert page.url.endswith("?width=4&extension=none")


@pytest.mark.llvm
@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("half_cos", 8656),
        ("half_divide", 8666),
        ("lgamma_r", 7537),
        ("vstore16", 11170),
        ("vload_half4", 11738),
        ("read_imageui", 15086),
        ("get_enqueued_local_size", None),
        ("work_group_barrier", None),
        ("atom_add", None),
        ("read_imageh", None),
        ("convert_int4", None),
    ],
)
def test_llvms_builtins_have_their_own_comments(llvm, api, name, line):
    comments = api(llvm, f"opencl/{name}")["comments"]
    assert [comment["place"]["line"] for comment in comments] == ([line] if line else [])
