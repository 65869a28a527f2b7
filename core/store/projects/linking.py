"""A conversation that works on a saved project: read before each turn, and saved after it."""

from collections.abc import Collection, Iterator

from pydantic import BaseModel

from ...agent.conversation import Conversation
from ...agent.events import Event
from ...agent.tools.nepa.notes import ProjectNotes
from ...briefing import Briefing
from ...errors import ConflictError, NotFoundError, SiteCiteError
from .merging import SITE, Key, differences, in_brief
from .record import ProjectRecord, SavedProject
from .storage import Projects

KEY = "saved_project"  # in a conversation's memory


class Link(BaseModel):
    id: str
    name: str
    version: int  # the one that the conversation's sheet was last in step with
    drafted: dict[str, int] = {}  # by a draft's briefing, the version that it was filled from


def link_of(conversation: Conversation) -> Link | None:
    stored = conversation.memory.get(KEY)
    return Link.model_validate(stored) if stored else None


def unlink(conversation: Conversation) -> None:
    conversation.memory.pop(KEY, None)


def conversation_on(project: SavedProject) -> Conversation:
    conversation = project.record.conversation()
    _link(conversation, project)
    return conversation


def save_as_project(
    conversation: Conversation, name: str, projects: Projects, owner: str
) -> SavedProject:
    project = projects.create(ProjectRecord.of(conversation).named(name), owner)
    _take(conversation, project)
    return project


def changed_elsewhere(conversation: Conversation, projects: Projects, owner: str) -> dict[Key, str]:
    """What the next turn will take up. That turn also reports a project that cannot be read."""
    link = link_of(conversation)
    try:
        project = link and projects.open(link.id, owner)
    except SiteCiteError:
        return {}
    if not (link and project) or project.version == link.version:
        return {}
    return differences(ProjectRecord.of(conversation), project.record)


def check_not_overtaken(
    fields: Collection[str], conversation: Conversation, projects: Projects, owner: str
) -> None:
    """A form shows the sheet as it was, and names a unit by its place, which may have moved."""
    of_units = any(field.startswith("units.") for field in fields)
    clashes = {
        key: change
        for key, change in changed_elsewhere(conversation, projects, owner).items()
        if ".".join(key) in fields or (of_units and key[0] == "units")
    }
    if clashes:
        raise ConflictError(
            f"Changed elsewhere in the meantime: {in_brief(clashes)}. Yours is not saved. "
            "Reload the page to see the project as it is now."
        )


def kept_in_step(
    events: Iterator[Event], conversation: Conversation, projects: Projects, owner: str
) -> Iterator[Event]:
    """Passes a turn's events on. The turn must not have begun."""
    if conversation.domain != "nepa":
        yield from events
        return
    base, news = _caught_up(conversation, projects, owner)
    is_replaced = False
    for event in events:
        is_replaced |= any((event.arguments or {}).get(k) for k in ("project_json", "start_over"))
        if briefing := event.briefing:
            outcome = ""
            if base and (is_replaced or not ProjectNotes.of(conversation).project.name):
                unlink(conversation)
                outcome = (
                    f"This chat has moved on to another project. “{base.name}” is kept "
                    "as it was on the Projects page, and this chat is no longer saved to it."
                )
            elif base:
                outcome = _save(conversation, base, briefing, projects, owner)
            briefing.content.notices[:0] = filter(None, (news, outcome))
        yield event


def _caught_up(
    conversation: Conversation, projects: Projects, owner: str
) -> tuple[SavedProject | None, str]:
    link = link_of(conversation)
    if link is None:
        return None, ""
    try:
        project = projects.open(link.id, owner)
    except NotFoundError:
        unlink(conversation)
        return None, f"“{link.name}” has been deleted, so this chat is no longer saved to it."
    except SiteCiteError as error:
        return None, f"“{link.name}” could not be read or saved. {error}"
    if project.version == link.version:
        return project, ""
    changes = differences(ProjectRecord.of(conversation), project.record)
    _take(conversation, project)
    return project, f"Changed elsewhere, and taken up: {in_brief(changes)}." if changes else ""


def _save(
    conversation: Conversation,
    base: SavedProject,
    briefing: Briefing,
    projects: Projects,
    owner: str,
) -> str:
    """What the person must be told, if anything."""
    mine = ProjectRecord.of(conversation)
    try:
        saved = projects.save(base, mine, owner)
    except ConflictError as error:
        return f"{error} Nothing from this message is in “{base.name}”. Say it again to save it."
    except SiteCiteError as error:
        return f"This was not saved to “{base.name}”. {error}"
    if missed := differences(mine, saved.record):
        _take(conversation, saved)
        return f"Changed elsewhere while this was answered, so ask again: {in_brief(missed)}."
    _link(conversation, saved, briefing.event_id if "draft" in briefing.result else None)
    return ""


def _take(conversation: Conversation, project: SavedProject) -> None:
    notes, saved = ProjectNotes.of(conversation), project.record.notes()
    if SITE in differences(ProjectRecord.of(conversation), project.record):
        conversation.feature_id = project.record.site.feature_id
        notes.outline, notes.place, notes.kind = saved.outline, saved.place, saved.kind
    # The steps to undo go too: one of them would take back what was done elsewhere.
    notes.sheet, notes.doubt, notes.visited = saved.sheet, saved.doubt, []
    notes.keep(conversation)
    _link(conversation, project)


def _link(conversation: Conversation, project: SavedProject, draft: str | None = None) -> None:
    earlier = link_of(conversation)
    drafted = earlier.drafted if earlier and earlier.id == project.id else {}
    drafted |= {draft: project.version} if draft else {}
    link = Link(id=project.id, name=project.name, version=project.version, drafted=drafted)
    conversation.memory[KEY] = link.model_dump()
