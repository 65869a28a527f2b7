"""The routes under /api/v1."""

from collections.abc import Iterator
from typing import Annotated, Any

import fastapi
from fastapi import Depends, FastAPI, Header, Request
from fastapi.security import HTTPBearer
from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.responses import StreamingResponse

from ..agent.events import Event, briefing_of
from ..agent.loop import Agent
from ..agent.tools.nepa import screening_request
from ..agent.tools.review import review_request
from ..agent.tools.zoning import checking_request, finding_request
from ..briefing import Briefing
from ..errors import InputError
from ..nepa.project import Project, project_from
from ..nepa.review.draft_files import read_draft
from ..store import LOCAL_OWNER
from ..store.database import Database
from ..store.drafts.storage import Drafts
from ..store.history import History, Page
from ..zoning.proposal import Proposal, plan_from, proposal_from
from . import projects
from .bodies import StrictRoute
from .errors import report_errors
from .gate import Gate
from .models import Analysis, Failure, Health, NewSession, Query, Session, Sources, SourceSummary
from .sessions import Held, Sessions

STREAM = "text/event-stream"
UPLOAD_FORM = {
    "type": "object",
    "required": ["file"],
    "properties": Analysis.model_json_schema()["properties"]
    | {"file": {"type": "string", "format": "binary"}},
}
ANALYZE_BODY = {
    "required": True,
    "content": {
        "application/json": {"schema": Analysis.model_json_schema()},
        "multipart/form-data": {"schema": UPLOAD_FORM},
    },
}

router = fastapi.APIRouter(
    route_class=StrictRoute,
    dependencies=[Depends(HTTPBearer(auto_error=False))],  # Describes the token; `Gate` checks it.
    responses={"4XX": {"model": Failure}, "5XX": {"model": Failure}},
)
router.include_router(projects.router)


def create_api(agent: Agent, history: History, *, local: bool) -> FastAPI:
    """`local` is for one person on their own machine, who shares a history with the dashboard."""
    # The interactive documentation pages load from a CDN, so only the description is served.
    api = FastAPI(title="SiteCite", version="1", docs_url=None, redoc_url=None)
    api.state.sessions = Sessions(agent, history, LOCAL_OWNER if local else "api")
    api.state.drafts = Drafts(Database(agent.workspace.settings))
    api.include_router(router)
    api.get("/health")(health)
    api.add_middleware(Gate, settings=agent.workspace.settings, local=local)
    report_errors(api)
    return api


@router.post("/query", response_model=Briefing, responses={200: {"content": {STREAM: {}}}})
def query(body: Query, sessions: Held, accept: Annotated[str, Header()] = "") -> Any:
    """Answer a question. The briefing's `correlation_id` is the `session_id` for a follow-up."""
    events = sessions.turn(body.domain, body.question, body.feature, body.session_id)
    if not body.stream and STREAM not in accept:
        return briefing_of(events)
    lines = (f"event: {event.type}\ndata: {_event_json(event)}\n\n" for event in events)
    unbuffered = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return StreamingResponse(lines, media_type=STREAM, headers=unbuffered)


@router.post("/analyze", openapi_extra={"requestBody": ANALYZE_BODY})
async def analyze(request: Request, sessions: Held) -> Briefing:
    """Review a draft, sent as text in JSON or uploaded as `file`."""
    name, file = None, None
    try:
        if "form" in request.headers.get("content-type", ""):
            async with request.form(max_files=1, max_fields=8, max_part_size=50_000_000) as form:
                fields: dict[str, Any] = dict(form)
                if isinstance(upload := fields.pop("file", None), UploadFile):
                    name, file = upload.filename or "the upload", await upload.read()
                    fields["text"] = await run_in_threadpool(read_draft, file, name)
            body = Analysis.model_validate(fields)
        else:
            body = Analysis.model_validate(await request.json())
    except ValidationError as error:
        raise InputError.from_validation(error) from None
    question, call = review_request(body.text, name, body.question, body.kind)

    def review() -> Briefing:
        briefing = briefing_of(sessions.turn("nepa", question, body.feature, body.session_id, call))
        request.app.state.drafts.keep_reviewed(briefing, sessions.owner, file)
        return briefing

    return await run_in_threadpool(review)


@router.post("/screen")
def screen(project: Project, sessions: Held, session_id: str | None = None) -> Briefing:
    """Say what NEPA review a project needs."""
    question, call = screening_request(project_from(dict(project), "The project"))
    return _answered(sessions.turn("nepa", question, None, session_id, call))


@router.post("/check")
def check(proposal: Proposal, sessions: Held, session_id: str | None = None) -> Briefing:
    """Hold a zoning proposal to the rules that apply to it."""
    question, call = checking_request(proposal_from(dict(proposal), "The proposal"))
    return _answered(sessions.turn("zoning", question, None, session_id, call))


@router.post("/find")
def find(proposal: Proposal, sessions: Held, session_id: str | None = None) -> Briefing:
    """List the lots where a zoning proposal with no site is allowed by right."""
    question, call = finding_request(plan_from(dict(proposal), "The proposal"))
    return _answered(sessions.turn("zoning", question, None, session_id, call))


@router.get("/sources")
def sources(sessions: Held) -> Sources:
    """The documents and layers in the library."""
    workspace = sessions.agent.workspace
    manifest = workspace.shelf.manifest()
    listed = [
        SourceSummary(**dict(source), status=workspace.library.status_of(source))
        for source in manifest.sources
    ]
    return Sources(library_version=manifest.version, sources=listed)


@router.get("/history")
def history(
    sessions: Held,
    search: Annotated[str, fastapi.Query(max_length=200)] = "",
    offset: Annotated[int, fastapi.Query(ge=0, le=1_000_000_000)] = 0,
    limit: Annotated[int, fastapi.Query(ge=1, le=100)] = 20,
) -> Page:
    """Past turns, newest first."""
    return sessions.history.search(sessions.owner, search, offset=offset, limit=limit)


@router.post("/sessions", status_code=201)
def create_session(sessions: Held, body: NewSession | None = None) -> Session:
    return sessions.create((body or NewSession()).state)


@router.get("/sessions/{session_id}")
def get_session(session_id: str, sessions: Held) -> Session:
    return sessions.get(session_id)


@router.delete("/sessions/{session_id}", status_code=204)
def delete_session(session_id: str, sessions: Held) -> None:
    sessions.delete(session_id)


def health(sessions: Held) -> Health:
    """503 when the database cannot be used. Replicas in step give the same library version."""
    sessions.history.check()
    return Health(library_version=sessions.agent.workspace.shelf.manifest().version)


def _event_json(event: Event) -> str:
    absent = {name for name, value in event if value is None}
    return event.model_dump_json(exclude=absent, ensure_ascii=True)


def _answered(events: Iterator[Event]) -> Briefing:
    """A form that the rules refuse is the caller's error."""
    briefing = briefing_of(events)
    if briefing.outcome == "failed":
        raise InputError(briefing.content.summary)
    return briefing
