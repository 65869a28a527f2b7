"""Work handed over whole, as the message and the call that make it a turn."""

from ..briefing import ToolCall
from ..nepa.project import Project


def screening_request(project: Project) -> tuple[str, ToolCall]:
    arguments = {"project_json": project.model_dump_json(exclude_defaults=True)}
    return "Screen this project.", ToolCall(name="screen_project", arguments=arguments)
