"""Work set aside for other specialists."""

import json
from typing import Any

from ..briefing import Action
from ..geo.feature import Feature
from .conversation import Conversation


def hand_offs(conversation: Conversation) -> list[dict[str, Any]]:
    return list(conversation.memory.get("hand_offs", []))


def add_hand_off(conversation: Conversation, action: Action, site: Feature | None) -> None:
    entry = action.model_dump(exclude={"call"}) | {
        "site": {"id": site.id, "name": site.name} if site else None
    }
    if entry not in hand_offs(conversation):
        conversation.memory["hand_offs"] = [*hand_offs(conversation), entry]


def export_hand_offs(conversation: Conversation) -> str:
    listed = {"format": 1, "correlation_id": conversation.id, "hand_offs": hand_offs(conversation)}
    return json.dumps(listed, indent=2)
