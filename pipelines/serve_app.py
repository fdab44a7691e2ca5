"""The server's routes, and what it refuses."""

import asyncio
import ipaddress
import json
import re
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from modeling_ernie import Collection
from modeling_ernie.limits import InputError
from modeling_ernie.request_format import Query

from .serve_batches import Batcher, turns
from .serve_schema import describe_answering

MAX_BODY_BYTES = 64_000_000
MAX_OPEN_REQUESTS = 1_000
MAX_OPEN_BYTES = 4 * MAX_BODY_BYTES
_SECONDS_OF_SILENCE = 60
# Parsing a larger body would hold up the other requests.
_INLINE_BYTES = 100_000


def create_app(qa: Any, folder: Any = None, day_first: bool | None = None, is_local: bool = True) -> FastAPI:
    """`folder` is what `load_documents` returned. An app that `is_local` answers only to loopback names."""
    service = _Service(qa, folder, {} if day_first is None else {"day_first": day_first})
    app = FastAPIOffline(
        title="Ernie", summary="Answers questions about a text, and shows the working.", redoc_url=None
    )

    @app.exception_handler(HTTPException)
    async def refuse(_: Request, error: HTTPException) -> Response:
        return _json({"error": error.detail}, error.status_code, error.headers)

    @app.exception_handler(Exception)
    async def fail(_: Request, error: Exception) -> Response:
        return _json({"error": f"the server failed with {type(error).__name__}; its log says where"}, 500)

    @app.get("/health", summary="Check that the server is ready")
    async def health() -> dict[str, str | int]:
        return {"status": "ok", "documents": len(folder.documents) if folder else 0}

    @app.get("/", include_in_schema=False)
    async def home() -> Response:
        return Response(status_code=307, headers={"Location": "docs"})

    @app.post("/", summary="Answer questions", openapi_extra=describe_answering(folder is not None))
    async def answer(request: Request) -> Response:
        # A web page could point its own name at this machine, and so read answers from the folder.
        if is_local and not is_loopback(_host_name(request)):
            raise HTTPException(403, "this server is local: the Host header must be localhost or 127.0.0.1")
        try:
            return _json(await service.respond(request))
        except ValueError as error:
            raise HTTPException(400, str(error)) from error
        except ClientDisconnect as error:
            raise HTTPException(400, "the client left before its answer") from error

    return app


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _host_name(request: Request) -> str:
    """From the header itself: for one that it cannot parse, `request.url` gives the server's own address."""
    return re.sub(r":\d*$", "", request.headers.get("host", "localhost")).strip("[]").lower()


def _json(value: Any, status: int = 200, headers: Any = None) -> Response:
    """In ASCII, which can also spell a lone surrogate in a file's name or a client's id."""
    return Response(json.dumps(value), status, headers, "application/json")


class _Service:
    """Takes a request from its body to its results. Only the event loop touches the counts."""

    def __init__(self, qa: Any, folder: Any, defaults: dict[str, Any]) -> None:
        self.qa, self.folder, self.defaults = qa, folder, defaults
        self.collection = Collection(folder.documents) if folder else None
        self.batcher = Batcher(qa)
        self.open_requests = self.open_bytes = 0

    async def respond(self, request: Request) -> Any:
        body = bytearray()
        self.open_requests += 1
        try:
            await self._read(request, body)
            query = (
                await asyncio.to_thread(self._parse, body) if len(body) > _INLINE_BYTES else self._parse(body)
            )
            return await self._answer(request, query)
        finally:
            self.open_requests -= 1
            self.open_bytes -= len(body)

    async def _read(self, request: Request, body: bytearray) -> None:
        self._admit(int(request.headers.get("content-length", 0)))
        try:
            async with asyncio.timeout(_SECONDS_OF_SILENCE) as silence:
                async for chunk in request.stream():
                    body += chunk
                    self.open_bytes += len(chunk)
                    self._admit(len(body))
                    silence.reschedule(asyncio.get_running_loop().time() + _SECONDS_OF_SILENCE)
        except TimeoutError as error:
            raise HTTPException(
                408, f"no more of the request came for {_SECONDS_OF_SILENCE} seconds"
            ) from error

    def _admit(self, size: int) -> None:
        if size > MAX_BODY_BYTES:
            raise HTTPException(413, f"the request is over the limit of {MAX_BODY_BYTES:,} bytes")
        if self.open_requests > MAX_OPEN_REQUESTS or self.open_bytes > MAX_OPEN_BYTES:
            raise HTTPException(429, "too many requests are waiting; try again", {"Retry-After": "1"})

    def _parse(self, body: bytearray) -> Query:
        try:
            value = json.loads(body)
        except RecursionError as error:
            raise ValueError("the request's JSON is nested too deeply") from error
        except ValueError as error:
            raise ValueError(f"the request is not JSON: {error}") from error
        query = Query(value, has_folder=self.folder is not None)
        if query.options:
            self.qa([], **query.options)  # Refuses a bad value before the request waits its turn.
        return query

    async def _answer(self, request: Request, query: Query) -> Any:
        rows = query.rows
        if any(row["documents"] is not None for row in rows):
            await asyncio.to_thread(query.index_documents, self.qa.collections.get)
        for_folder = [index for index, row in enumerate(rows) if row["context"] is row["documents"] is None]
        for index in for_folder:
            rows[index]["documents"] = self.collection
        results: list[Any] = [None] * len(rows)
        for number, turn in enumerate(turns(rows)):
            if number and await request.is_disconnected():
                raise ClientDisconnect
            answering = self.batcher.submit([rows[index] for index in turn], self.defaults | query.options)
            try:
                found = await asyncio.wrap_future(answering)
            except InputError as error:
                raise query.refusal(turn[error.index], error.reason) from error
            for index, result in zip(turn, found, strict=True):
                results[index] = result
        for index in for_folder:
            self.folder.cite(results[index])
        return query.reply(results)
