"""Keeps other websites away from the server, though they can make a visitor's browser send it requests."""

import os
import re
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from flask import request
from werkzeug.wrappers import Response

from webref.web.routing import json_response
from webref.web.visit import wants_json

ALLOWED_HOSTS = "WEBREF_ALLOWED_HOSTS"


class OwnSite:
    def __init__(self, names: Iterable[str], *, behind_proxy: bool) -> None:
        stated = re.findall(r"[^\s,]+", os.environ.get(ALLOWED_HOSTS, ""))
        self._stated = set(map(_name_in, stated)) - {""}
        self._names = {*self._stated, *map(_name_in, names)} - {""}
        self._behind_proxy = behind_proxy

    def refuse_others(self) -> Response | None:
        if not self._knows_host():
            return _refusal(f"this server is local; to reach it by this name, add it to {ALLOWED_HOSTS}")
        if request.method == "POST" and not self._is_own_origin():
            return _refusal("this server takes no form from another site")
        return None

    def _knows_host(self) -> bool:
        """A site can point its own name at loopback, and the browser then lets it read every answer."""
        if self._behind_proxy or "Host" not in request.headers or not _is_on_loopback():
            return True
        name = _name_in(request.headers["Host"])
        return _is_loopback(name) or name in self._names

    def _is_own_origin(self) -> bool:
        """The browser's own verdict, where it gives one, holds even if a proxy hides the site's name."""
        origin = request.origin
        if origin is None or request.headers.get("Sec-Fetch-Site") == "same-origin":
            return True
        return origin.lower().partition("://")[2] == request.host.lower() or _name_in(origin) in self._stated


def is_local_visitor() -> bool:
    """One who uses the server's own machine, and so can run a command that names its files."""
    is_forwarded = "X-Forwarded-For" in request.headers or "Forwarded" in request.headers
    return (
        not is_forwarded and _is_loopback(request.remote_addr or "") and _is_loopback(_name_in(request.host))
    )


def _is_on_loopback() -> bool:
    """Where the WSGI server does not give the address that it listens on, the client's stands for it."""
    listening = request.environ["SERVER_NAME"]
    return _is_loopback(listening if _address(listening) else request.remote_addr or "")


def _name_in(text: str) -> str:
    """Of a host with or without a port, or of a URL."""
    if _address(text):
        return text.lower()
    try:
        return (urlsplit(text if "://" in text else f"//{text}").hostname or "").removesuffix(".")
    except ValueError:
        return ""


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name.rpartition(".")[2] == "localhost"


def _address(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _refusal(message: str) -> Response:
    return json_response({"error": message}, 403) if wants_json() else Response(f"{message}\n", 403)
