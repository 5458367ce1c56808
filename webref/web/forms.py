"""The fields of a form that is too long for a URL."""

from io import BytesIO

from flask import request
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.formparser import parse_form_data

from webref.model.errors import BadInputError
from webref.pastes.text import MAX_PASTED_SIZE, TOO_LARGE
from webref.text.lines import decode_text

# A line break is the worst case: a browser sends it as six bytes.
MAX_BODY_SIZE = 8 * MAX_PASTED_SIZE

_MAX_FIELDS = 20


def posted_fields() -> dict[str, list[str]]:
    """An uploaded file counts as text."""
    fields, files = posted_form()
    return {name: [decode_text(data)] for name, data in files.items()} | fields


def posted_form() -> tuple[dict[str, list[str]], dict[str, bytes]]:
    """Its fields and its files, all in memory."""
    try:
        _, form, files = parse_form_data(
            request.environ,
            stream_factory=lambda *_, **__: BytesIO(),
            max_form_memory_size=MAX_BODY_SIZE,
            max_content_length=MAX_BODY_SIZE,
            max_form_parts=_MAX_FIELDS,
        )
    except RequestEntityTooLarge:
        raise BadInputError(TOO_LARGE) from None
    return form.to_dict(flat=False), {name: file.read() for name, file in files.items()}
