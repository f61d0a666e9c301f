"""Refuses oversized and unreadable bodies before any route sees them."""

from codecs import BOM_UTF8
from dataclasses import dataclass

from pydantic_core import from_json
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send


def refusal(status: int, cause: str) -> JSONResponse:
    return JSONResponse({"error": cause}, status)


@dataclass
class BodyGuard:
    app: ASGIApp
    max_bytes: int

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "POST":
            return await self.app(scope, receive, send)
        try:
            body = await self._checked_body(Request(scope, receive))
        except ClientDisconnect:
            return None
        if not isinstance(body, bytes):
            return await body(scope, receive, send)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await self.app(scope, replay, send)

    async def _checked_body(self, request: Request) -> bytes | JSONResponse:
        too_large = refusal(413, f"the request is over the limit of {self.max_bytes:,} bytes")
        if int(request.headers.get("content-length", 0)) > self.max_bytes:
            return too_large
        received = bytearray()
        async for chunk in request.stream():  # a chunked body announces no length
            received += chunk
            if len(received) > self.max_bytes:
                return too_large
        # A form on another site cannot send this type.
        if not request.headers.get("content-type", "").lower().startswith("application/json"):
            return refusal(422, "expected JSON, with the header Content-Type: application/json")
        body = bytes(received).removeprefix(BOM_UTF8)
        try:  # stricter than the routes' parser, which lets NaN and lone surrogates through
            from_json(body, allow_inf_nan=False)
        except ValueError as error:
            return refusal(422, f"not valid JSON: {error}")
        return body
