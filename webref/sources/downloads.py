"""Downloads one file over HTTP."""

from collections.abc import Callable
from pathlib import Path

from webref.model.errors import WebrefError

TIMEOUT_SECONDS = 30


class UnavailableError(WebrefError):
    """Something cannot be had from where it was sought, so another place or another version may be tried."""

    def __init__(self, cause: str, cure: str = "", answer: str = "") -> None:
        super().__init__(f"{cause}; {cure}" if cure else cause)
        self.cause = cause
        self.answer = answer  # a server's, such as `HTTP 404`


def download(
    url: str,
    path: Path,
    report: Callable[[str], None],
    cure: str,
    timeout: float = TIMEOUT_SECONDS,
    on_piece: Callable[[int, int | None], None] | None = None,
) -> None:
    """`report` gets how far it is, and `cure` ends each error's message. `timeout` bounds each silence.

    `on_piece` gets the size of each piece, and that of the whole where the server gives it.
    """
    import requests  # slow to import, and what is cached does not need it

    try:
        response = requests.get(url, stream=True, timeout=timeout)
    except requests.RequestException as error:
        answer = type(error).__name__
        raise UnavailableError(f"cannot download {url} ({answer})", cure, answer) from error
    with response, path.open("wb") as file:
        if not response.ok:
            answer = f"HTTP {response.status_code}"
            raise UnavailableError(f"cannot download {url} ({answer})", cure, answer)
        report("")
        length = response.headers.get("Content-Length", "")
        try:
            for count, piece in enumerate(response.iter_content(1 << 20), 1):
                if on_piece:
                    on_piece(len(piece), int(length) if length.isdecimal() else None)
                file.write(piece)
                if count % 32 == 0:
                    report(f": {count} MB")
        except requests.RequestException as error:
            raise WebrefError(f"the download of {url} was cut short; {cure}") from error
