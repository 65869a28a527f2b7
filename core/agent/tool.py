"""What a tool is, and what it is given to work with."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import cleandoc
from typing import Any, Literal, get_type_hints

from pydantic import BaseModel, ValidationError

from ..briefing import Finding
from ..errors import InputError
from ..geo.atlas import Atlas
from ..geo.feature import Feature
from ..law.library import Library
from ..law.prose_model import ProseModel
from .conversation import Conversation

Editor = Literal["reader", "model", "form"]


@dataclass
class Context:
    """One turn's state. A tool selects a site by setting `conversation.feature_id`."""

    question: str
    conversation: Conversation
    library: Library
    atlas: Atlas
    model: ProseModel | None = None  # None with no credentials
    editor: Editor = "form"  # who gives the tools their arguments
    intent: str = ""  # the question, where the page has already put it
    progress: Callable[[float, str], None] | None = None  # told the share done, and the stage

    @property
    def feature(self) -> Feature | None:
        feature_id = self.conversation.feature_id
        return self.atlas.feature(feature_id) if feature_id else None


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: type[BaseModel]
    function: Callable[[Context, Any], Finding]

    def __call__(self, context: Context, arguments: dict[str, Any]) -> Finding:
        try:
            parsed = self.parameters.model_validate(arguments)
        except ValidationError as error:
            raise InputError.from_validation(error) from None
        return self.function(context, parsed)


def tool(function: Callable[[Context, Any], Finding]) -> Tool:
    """Make a tool of `name(context, arguments: Model)`. A model reads its docstring."""
    parameters = get_type_hints(function)["arguments"]
    return Tool(function.__name__, cleandoc(function.__doc__ or ""), parameters, function)
