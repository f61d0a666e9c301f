"""The routes of `kcoref serve`."""

import asyncio
import re
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from dataclasses import replace
from importlib.metadata import version
from threading import Event
from typing import Any

from anyio import CapacityLimiter, to_thread
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from starlette.exceptions import HTTPException

from kcoref.corpora.jsonl import input_document
from kcoref.document import Document
from kcoref.errors import InputError
from kcoref.io.files import usable_cores
from kcoref.io.name_list import listed_people
from kcoref.runtime.resolver import Resolver
from kcoref.runtime.result import Result
from kcoref.service import schemas
from kcoref.service.guard import BodyGuard, refusal
from kcoref.service.reviewing import Reviewed, Reviewer
from kcoref.text.languages import ENGLISH
from kcoref.views.page import fragment, page_file

BYTES_PER_EXPLAINED_CHARACTER = 20  # an explanation is hundreds of times as long as its text
CHARACTERS_PER_EXPLAINED_PRONOUN = 40  # and each pronoun has some 60 candidates
BYTES_PER_REVIEWED_CHARACTER = 5  # the service keeps its scores, and the corrections need room

_SCRIPTS = ("service", "state", "drawing", "panels")
_PAGE = {"/": ("service.html", "text/html"), "/service.css": ("service.css", "text/css")}
_PAGE |= {f"/{name}.js": (f"{name}.js", "text/javascript") for name in _SCRIPTS}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self';"
    " style-src 'self' 'unsafe-inline'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}
_REFUSALS: dict[int | str, dict[str, Any]] = {
    413: {"model": schemas.Refusal, "description": "Too large"},
    422: {"model": schemas.Refusal, "description": "Malformed"},
}


def build_service(resolver: Resolver, max_bytes: int) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from other sites.
    app = FastAPI(title="kcoref", version=version("kcoref"), docs_url=None, redoc_url=None)
    app.add_middleware(BodyGuard, max_bytes=max_bytes)
    for kind in (InputError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    for path, (name, media_type) in _PAGE.items():
        app.get(path, include_in_schema=False)(_file_route(name, media_type))
    workers, reviewer = CapacityLimiter(usable_cores()), Reviewer(resolver)

    async def answer(request: Request, work: Callable[[Event], Any]) -> Response:
        """Off the event loop, which stays free for the health route."""
        left = Event()

        async def watch() -> None:
            while (await request.receive())["type"] != "http.disconnect":
                pass
            left.set()

        def respond() -> Response:
            try:
                return JSONResponse(work(left))
            except CancelledError:
                return Response(status_code=499)  # nobody is there to read it

        watching = asyncio.create_task(watch())
        try:
            return await to_thread.run_sync(respond, limiter=workers)
        finally:
            watching.cancel()

    def resolved(documents: Sequence[Document], explain: bool, left: Event) -> list[Result]:
        if explain:
            _check_explainable([document.text for document in documents], max_bytes)
        return resolver.resolve_many(documents, explain=explain, stop=left)

    @app.get("/health", operation_id="health")
    async def health() -> schemas.Health:
        return schemas.Health(status="ok")

    @app.post(
        "/resolve", operation_id="resolve", response_model=schemas.OutputLine, responses=_REFUSALS
    )
    async def resolve(one: schemas.One, request: Request) -> Response:
        """Resolve one text."""

        def work(left: Event) -> dict[str, Any]:
            return _line(resolved([_document(one)], one.explain, left)[0], one, one)

        return await answer(request, work)

    @app.post("/batch", operation_id="batch", response_model=schemas.Results, responses=_REFUSALS)
    async def batch(many: schemas.Batch, request: Request) -> Response:
        """Resolve several texts. The results are in the same order."""

        def work(left: Event) -> dict[str, Any]:
            pairs = zip(resolved(_documents(many), many.explain, left), many.documents, strict=True)
            return {"results": [_line(result, line, many) for result, line in pairs]}

        return await answer(request, work)

    @app.post("/view", include_in_schema=False)
    async def view(line: schemas.InputLine, request: Request) -> Response:
        def work(left: Event) -> dict[str, str]:
            (result,) = resolved([_document(line)], True, left)
            return {"html": fragment(result), "rewritten": result.rewrite().text}

        return await answer(request, work)

    @app.post("/review", include_in_schema=False)
    async def review(asked: Reviewed, request: Request) -> Response:
        if len(asked.text) > (most := max_bytes // BYTES_PER_REVIEWED_CHARACTER):
            raise HTTPException(413, f"the text is over the limit of {most:,} characters to review")
        return await answer(request, lambda _: reviewer.answer(asked))

    return app


def _check_explainable(texts: Sequence[str], max_bytes: int) -> None:
    if sum(map(len, texts)) > (most := max_bytes // BYTES_PER_EXPLAINED_CHARACTER):
        raise HTTPException(413, f"the text is over the limit of {most:,} characters to explain")
    words = (word for text in texts for word in re.findall(r"[^\W_]+", text.lower()))
    if sum(word in ENGLISH.pronouns for word in words) > (most // CHARACTERS_PER_EXPLAINED_PRONOUN):
        limit = f"{most // CHARACTERS_PER_EXPLAINED_PRONOUN:,} pronouns"
        raise HTTPException(413, f"the text is over the limit of {limit} to explain; split it")


def _document(line: schemas.InputLine, place: int = 1) -> Document:
    return input_document(line.model_dump(), str(place))


def _documents(batch: schemas.Batch) -> list[Document]:
    shared, documents = listed_people([name.model_dump() for name in batch.names or ()]), []
    for index, line in enumerate(batch.documents):
        try:
            document = _document(line, index + 1)
        except InputError as error:
            raise InputError(f"documents.{index}: {error}") from None
        documents.append(replace(document, names=shared + document.names))
    return documents


def _line(result: Result, given: schemas.InputLine, wishes: schemas.Wishes) -> dict[str, Any]:
    line = result.to_dict(entities=wishes.entities) | ({} if given.id is None else {"id": given.id})
    if wishes.rewrite or wishes.outside_sentence:
        by_sentence = wishes.outside_sentence and given.chunks is None
        line |= result.rewrite(outside="sentence" if by_sentence else given.chunks).to_dict()
    if wishes.standalone:
        line["standalone"] = [chunk.to_dict() for chunk in result.standalone(wishes.standalone)]
    return line


def _file_route(name: str, media_type: str) -> Callable[[], Any]:
    content = page_file(name)

    async def route() -> Response:
        return Response(content, headers=_PAGE_HEADERS, media_type=media_type)

    return route


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, RequestValidationError):
        faults = (
            f"{'.'.join(map(str, fault['loc'][1:])) or 'body':.200}: {fault['msg']}"
            for fault in error.errors()[:5]
        )
        return refusal(422, "; ".join(faults))
    return refusal(422, str(error))
