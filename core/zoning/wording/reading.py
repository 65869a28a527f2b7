"""Everything one message says, before the conversation so far is taken into account."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, pairwise, takewhile

from ...geo.geocoding.addresses import find_address
from ..districts import District
from ..uses.table import use_named
from .codes import Code, take_codes
from .naming import Mention, find_mentions, subjects
from .phrases import Message, Phrase, scan
from .quantities import Quantity, find_quantities
from .sizes import BUILDINGS, Fields, dimension_asked

STREET_TYPES = {"st", "street", "av", "ave", "avenue", "rd", "road", "blvd", "dr", "drive", "style"}
INDUSTRIAL_GROUPS = ("Industrial", "Storage", "Transportation", "Utility")  # 295-201-302
QUESTION_WORDS = {"how", "when", "who", "why", "what", "where", "can", "is", "do", "doe", "are"}
AFTER_A_NOUN = {
    *QUESTION_WORDS,
    "for",
    "in",
    "must",
    "will",
    "should",
    "would",
    "may",
    "have",
    "of",
}
# After "how", any other word names a quantity: how many, how skinny.
AFTER_HOW = {
    "about",
    "do",
    "doe",
    "did",
    "is",
    "are",
    "can",
    "could",
    "would",
    "to",
    "i",
    "we",
    "it",
    "come",
    "hard",
    "likely",
    "the",
    "that",
}


@dataclass(frozen=True)
class Reading:
    text: str
    address: str
    message: Message
    codes: list[Code]
    quantities: list[Quantity]
    mentions: list[Mention]
    is_first: bool = False  # nothing came before, so "What if" follows up on nothing
    inferred: Fields = field(default_factory=dict)  # of the dimension, from the message's meaning

    @cached_property
    def subjects(self) -> list[Mention]:
        return subjects(self.message, self.mentions)

    @cached_property
    def dimension(self) -> Fields:
        return (
            dimension_asked(self.message, self.quantities, self.inferred.get("measure"))
            | self.inferred
        )

    @cached_property
    def districts(self) -> list[District]:
        """Those asked about, leaving out a neighbor's and one that is being corrected."""
        marked = zip(self.message.find("code"), self.codes, strict=False)
        named = [(phrase, code.district) for phrase, code in marked]
        if not any(district for _, district in named):
            named = [(p, District.parse(p.value)) for p in self.message.find("district")]
        standing = self.message.standing([phrase for phrase, _ in named])
        meant = [d for p, d in named if d and p in standing and not self._is_set_aside(p)]
        return list(dict.fromkeys(meant or [d for _, d in named if d][:1]))

    @property
    def unknown_code(self) -> str | None:
        unknown = (code.typed for code in self.codes if not code.district and not code.family)
        named = (self.message.text(p.start, p.end) for p in self.message.find("no_district"))
        return None if self.districts else next(chain(unknown, named), None)

    @property
    def family(self) -> str | None:
        families = [code.family for code in self.codes if code.family]
        families += [p.value for p in self.message.find("family") if not self._is_set_aside(p)]
        return families[0] if families else None

    @property
    def elsewhere(self) -> str | None:
        """Another city, unless it is a street ("Green Bay Ave") or where someone came from."""
        words = self.message.words
        if self.districts and any(
            w.form == "milwaukee" and not self.message.at(at, "elsewhere")
            for at, w in enumerate(words)
        ):
            return None
        for phrase in self.message.find("elsewhere"):
            after = words[phrase.end].form if phrase.end < len(words) else ""
            before = words[phrase.start - 1].form if phrase.start else ""
            passing = before in ("on", "like", "lake", "a") or self._is_set_aside(phrase)
            if after not in STREET_TYPES and not passing and not self.address:
                return self.message.text(phrase.start, phrase.end).title()
        return None

    @cached_property
    def building(self) -> str | None:
        """The kind of building named, as the dimension tables class it."""
        use = self.subjects[0].choices[0] if self.subjects else None
        if use == "accessory-dwelling-unit":
            kinds = [phrase.value for phrase in self.message.affirmed("adu_kind")]
            return "adu_attached" if "adu_attached" in kinds else next(iter(kinds), "adu")
        named = [
            p.value
            for p in self.message.standing(self.message.find("building"))
            if not self._is_set_aside(p)
        ]
        if named:
            return named[0]
        if self.subjects and len({building_for(each) for each in self.subjects[0].choices}) == 1:
            return building_for(self.subjects[0].choices[0])
        return None

    @cached_property
    def question(self) -> range:
        """The places of the words that ask: from the first question on, or else all of them."""
        asked = [place for place, word in enumerate(self.message.words) if word.asked]
        return range(asked[0] if asked else 0, len(self.message.words))

    @property
    def is_question(self) -> bool:
        """A question of its own, and not "What about ...?"."""
        words = self.message.words
        # The last clause may ask without a question mark: "he has 7 cars, is that legal".
        last = [word for word in words if word.clause == words[-1].clause]
        opens = bool(words) and not QUESTION_WORDS.isdisjoint((words[0].form, last[0].form))
        return (opens or any(word.asked for word in words)) and not self.says("follow_up")

    @property
    def is_correction(self) -> bool:
        """A later message that gives a new size or district, and asks nothing of its own."""
        message = self.message
        has_more = self.subjects or message.find("measure") or self.asks("parking", "bicycle")
        if self.is_first or self.is_question or self.wants_a_figure or has_more:
            return False
        gives = bool(self.districts or self.quantities) and not message.affirmed("topic", "thing")
        return gives and (bool(message.find("talk", "corrects", "retracts", "no", "follow_up")))

    @property
    def wants_a_figure(self) -> bool:
        """Such as "how many" or "the least": a yes would be no answer."""
        forms = [word.form for word in self.message.words]
        asks_how = any(
            first == "how" and second not in AFTER_HOW for first, second in pairwise(forms)
        )
        return asks_how or any(p.start in self.question for p in self.message.find("figure"))

    @property
    def counted(self) -> list[int]:
        """The places of the words that say what is to be counted or measured."""
        forms = [word.form for word in self.message.words]
        for at, (first, second) in enumerate(pairwise(forms)):
            if first == "how" and second == "many":
                return list(
                    takewhile(
                        lambda p: forms[p] not in AFTER_A_NOUN,
                        range(at + 2, min(at + 6, len(forms))),
                    )
                )
            if first == "how" and second not in AFTER_HOW:
                return [at + 1]
        return []

    @property
    def doubt(self) -> int:
        """How many words of the question no table accounts for."""
        return sum(place in self.question for place in self.message.unexplained)

    @property
    def is_proposal(self) -> bool:
        """The use is something the person wants to open or build."""
        return bool(self.subjects) and self.subjects[0].role == "proposes"

    @property
    def is_located(self) -> bool:
        return bool(self.districts or self.address or self.unknown_code)

    @property
    def is_here(self) -> bool:
        return bool(self.message.find("link", "here"))

    def asks(self, *cues: str) -> bool:
        return bool(self.message.find("asks", *cues))

    def says(self, *cues: str) -> bool:
        said = {phrase.value for phrase in self.message.find("talk", *cues)}
        return bool(said - {"follow_up"} if self.is_first else said)

    def _is_set_aside(self, phrase: Phrase) -> bool:
        return self.message.lead_in(phrase.start, reach=2)[:1] in (["sets_aside"], ["denies"])


def read(text: str, *, is_first: bool = False) -> Reading:
    address, rest = "", text
    if span := find_address(text):
        address, rest = text[span[0] : span[1]], f"{text[: span[0]]} here {text[span[1] :]}"
    rest, codes = take_codes(rest)
    message = scan(rest)
    quantities = find_quantities(message)
    mentions = find_mentions(message, quantities)
    return Reading(text, address, message, codes, quantities, mentions, is_first)


def building_for(use: str) -> str:
    if use in BUILDINGS:
        return BUILDINGS[use]
    return "industrial" if use_named(use).group.startswith(INDUSTRIAL_GROUPS) else "commercial"
