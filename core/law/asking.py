"""Finding the question in a message that also tells a story."""

import re

from ..text.sentences import sentences

_OPENS_A_QUESTION = re.compile(
    r"\W*(?:(?:and|but|so)\W+)?(?:who|what|when|where|which|why|how|can|could|may|must|should"
    r"|do|does|is|are|am|will|would)\b",
    re.IGNORECASE,
)


def asking_part(message: str) -> str:
    """The sentences that ask, or the whole message if none stands out.

    "We own a duplex. How tall can a fence be? Thanks." gives "How tall can a fence be?".
    """
    said = [message[each.start : each.end] for each in sentences(message)]
    asking = [each for each in said if "?" in each[-4:]]
    asking = asking or [each for each in said if _OPENS_A_QUESTION.match(each)]
    return " ".join(asking) if 0 < len(asking) < len(said) else message
