"""What a request must pass before a route sees it: the token, the rate and the size."""

import secrets

from limits import parse
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..settings import Settings

OPEN_PATHS = ("/health", "/openapi.json")  # A load balancer has no token.
LARGE_BODY_PATHS = ("/analyze", "/screen", "/projects")
MAX_LARGE_BODY = 60_000_000
MAX_BODY = 1_000_000


def error_response(
    status: int, message: str, headers: dict[str, str] | None = None
) -> JSONResponse:
    return JSONResponse({"error": {"status": status, "message": message}}, status, headers)


class Gate:
    def __init__(self, app: ASGIApp, settings: Settings, local: bool) -> None:
        self.app, self.local = app, local
        self.token = settings.api_token.get_secret_value() if settings.api_token else None
        self.rate = parse(f"{settings.api_rate}/minute")
        self.limiter = FixedWindowRateLimiter(MemoryStorage())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        path = scope["path"].removeprefix(scope.get("root_path", ""))
        limit = MAX_LARGE_BODY if path in LARGE_BODY_PATHS else MAX_BODY
        too_large = f"The body is over the limit of {limit // 1_000_000} MB."
        request, received = Request(scope), 0

        async def receive_up_to_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(413, too_large)
            return message

        refusal = None if path in OPEN_PATHS else self._refusal(request)
        if not refusal and int(request.headers.get("content-length", 0)) > limit:
            refusal = error_response(413, too_large)
        return await (refusal or self.app)(scope, receive_up_to_limit, send)

    def _refusal(self, request: Request) -> JSONResponse | None:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        allowed = self.local
        if self.token:
            matches = secrets.compare_digest(given.strip().encode(), self.token.encode())
            allowed = matches and scheme.lower() == "bearer"
        # Counted apart, so that strangers behind the same proxy cannot use up a client's share.
        if not self.limiter.hit(
            self.rate, request.client.host if request.client else "", str(allowed)
        ):
            message = f"Too many requests: the limit is {self.rate.amount} a minute."
            return error_response(429, message, {"Retry-After": "60"})
        if allowed:
            return None
        if self.token:
            return error_response(
                401, "Send the API token as a bearer token.", {"WWW-Authenticate": "Bearer"}
            )
        return error_response(403, "The API is closed: this server has no SITECITE_API_TOKEN.")
