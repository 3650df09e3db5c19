"""Only this machine's own page may talk to the workbench."""

from __future__ import annotations

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_BYTES = 50_000_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def _refusal(headers: Headers) -> tuple[int, str] | None:
    host = headers.get("host", "")
    if not re.fullmatch(r"(127\.0\.0\.1|localhost)(:\d+)?", host):
        return 403, "The workbench answers only at 127.0.0.1 and localhost."
    if headers.get("origin", f"http://{host}") != f"http://{host}":
        return 403, "The workbench answers only its own page."
    if "transfer-encoding" in headers:
        return 411, "An upload must state its length."
    if int(headers.get("content-length", 0)) > MOST_BYTES:
        return 413, f"The page takes files of up to {MOST_BYTES // 10**6} MB. Use the command line."
    return None


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = scope["type"] == "http" and _refusal(Headers(scope=scope))
        app = JSONResponse({"errors": [refusal[1]]}, refusal[0]) if refusal else self.app
        await app(scope, receive, with_headers)
