"""The release that `webref run` serves where none is named."""

from webref.model.errors import WebrefError
from webref.model.source.corpus import Report
from webref.sources.downloads import UnavailableError
from webref.sources.layout import major_of
from webref.sources.locate import fetch_release
from webref.sources.releases import VERIFIED_MAJORS, remember, remembered
from webref.sources.request import Request
from webref.sources.tools import TBLGEN, check_tools, choose_tblgen

# A webref that is verified on a newer LLVM chooses again.
_QUESTION = f"newest-to-{VERIFIED_MAJORS[0]}"


def default_release(request: Request, report: Report) -> str:
    """The newest verified release whose source and tools can both be had. Its tree is then in the cache."""
    if request.rev is not None:
        raise WebrefError("--rev needs a git checkout as SOURCE; give a folder, or drop --rev")
    if given := request.tblgen or (request.build_dir and request.build_dir / "bin" / TBLGEN):
        major = major_of(choose_tblgen(None, given, None, report).version)
        version = fetch_release(str(major), request, report).version
        report(f"No release is named, so this is LLVM {version}, which fits the given {TBLGEN}.")
        return version
    earlier, causes = remembered(_QUESTION), []
    for number in [*([earlier] if earlier else []), *map(str, VERIFIED_MAJORS)]:
        try:
            check_tools(major_of(number))
            version = fetch_release(number, request, report).version
        except UnavailableError as error:
            causes.append(error.cause)
            report(f"Passing over LLVM {number}: {error.cause}")
            continue
        remember(_QUESTION, version)
        how = "as before" if number == earlier else "the newest whose source and tools can both be had"
        report(f"No release is named, so this is LLVM {version}, {how}.")
        return version
    raise WebrefError(
        f"no release of LLVM has both source and tools that can be had ({'; '.join(causes)}); "
        "check the network, or give a checkout as SOURCE with --build-dir"
    )
