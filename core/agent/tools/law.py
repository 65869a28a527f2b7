"""The tool that searches the law, in either domain."""

from pydantic import BaseModel, Field

from ...briefing import Finding
from ...law.search.lookup import look_up
from ..tool import Context, tool


class Search(BaseModel):
    query: str = Field(
        min_length=1, max_length=4000, description="One question, or a citation, in plain words."
    )
    about: str = Field(
        default="",
        max_length=4000,
        description="What a follow-up refers to: the previous question, or the selected feature.",
    )
    prefer: list[str] = Field(
        default=[],
        max_length=20,
        description='Citations that apply to the site, such as "295-5" for residential districts.',
    )


@tool
def query_rag(context: Context, arguments: Search) -> Finding:
    """Search the law for what it says on a question, or read a provision by its citation.

    Gives the answer with up to five citations, each marked in force, removed or unverified.
    The outcome is not_found when the library cannot answer.
    """
    return look_up(
        context.library,
        arguments.query,
        context.conversation.domain,
        about=arguments.about,
        prefer=arguments.prefer,
    )


TOOLS = (query_rag,)
