"""Downloads one file over HTTP."""

from collections.abc import Callable
from pathlib import Path

from webref.model.errors import WebrefError

_TIMEOUT_SECONDS = 30


def download(url: str, path: Path, report: Callable[[str], None], cure: str) -> None:
    """`report` gets how far it is, and `cure` ends each error's message."""
    import requests  # slow to import, and what is cached does not need it

    report("")
    try:
        with requests.get(url, stream=True, timeout=_TIMEOUT_SECONDS) as response, path.open("wb") as file:
            if not response.ok:
                raise WebrefError(
                    f"cannot download {url}: HTTP {response.status_code}; check the name, {cure}"
                )
            for count, piece in enumerate(response.iter_content(1 << 20), 1):
                file.write(piece)
                if count % 32 == 0:
                    report(f": {count} MB")
    except requests.exceptions.ChunkedEncodingError as error:
        raise WebrefError(f"the download of {url} was cut short; {cure}") from error
    except requests.RequestException as error:
        raise WebrefError(f"cannot download {url} ({type(error).__name__}); {cure}") from error
