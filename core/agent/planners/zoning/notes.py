"""What the zoning planner remembers between messages, and when it lets go of it."""

from pydantic import BaseModel, ValidationError

from ....zoning.dimensions.outbuildings import OUTBUILDINGS
from ....zoning.districts import District
from ....zoning.wording.intent import Intent, is_no_building
from ....zoning.wording.naming import DRIVE_THROUGH, Mention, refine
from ....zoning.wording.quantities import DWELLINGS
from ....zoning.wording.reading import Reading
from ....zoning.wording.sizes import Fields, credits_claimed, lot_facts, sizes_by_use, sizes_of
from ...conversation import Conversation
from .mixed_use import amended

KEY = "zoning"
SHORT = 5  # words in a reply that can only be carrying on
ABOUT_A_USE = ("use", "parking", "bicycle", "where", "dimension")
COUNTING = ("parking", "bicycle")


class Notes(BaseModel):
    format: int = 1
    site: str | None = None  # the selection that the facts of the lot belong to
    districts: list[str] = []  # typed, and standing in for the site's
    family: str | None = None
    lot: Fields = {}
    credits: Fields = {}
    intent: Intent | None = None
    question: str = ""  # the message that set the intent
    uses: list[list[str]] = []  # each use asked about, as the ids it could be
    name: str = ""  # the first of them as typed
    sizes: Fields = {}
    other_uses: list[Fields] = []  # the rest of a mixed use, each with its sizes
    has_window: bool = False  # a drive-through, where that is a use of its own
    thing: str = ""  # what the last look-up was about, such as a fence
    dimension: Fields = {}
    overlay: str | None = None
    waiting: list[str] = []  # what the last card lacked
    asked_corner: bool = False  # once for a lot, whatever the topic
    asked: list[str] = []  # what has been asked for on this topic

    @classmethod
    def of(cls, conversation: Conversation) -> "Notes":
        try:
            return cls.model_validate(conversation.memory.get(KEY, {}))
        except ValidationError:
            return cls()

    def keep(self, conversation: Conversation) -> None:
        conversation.memory[KEY] = self.model_dump(mode="json")

    @property
    def typed_districts(self) -> list[District]:
        return [district for code in self.districts if (district := District.parse(code))]

    def move_to(self, site: str | None, *, is_zoned: bool) -> None:
        """A new site: what was said of the old one goes, and the project stays."""
        if site == self.site:
            return
        if self.site:
            self.lot, self.credits, self.asked, self.asked_corner = {}, {}, [], False
            self.dimension.pop("neighbor_setbacks", None)
        if self.site or is_zoned:
            self.districts, self.family = [], None
        self.site = site

    def carries_on(self, reading: Reading) -> bool:
        words = reading.message.words
        joined = bool(words) and words[0].form in ("and", "or", "but", "now", "no", "sorry")
        return reading.says("follow_up") or joined or len(words) <= SHORT

    def settle_intent(self, reading: Reading, stated: Intent | None) -> Intent | None:
        """What is being asked now, given what was being asked before."""
        if self.thing and stated in ("dimension", "text") and _points_back(reading):
            return "text"  # "How tall can it be?", of the fence
        if stated in ("text", "use", None) and self.uses and _only_adds_a_window(reading):
            return (
                self.intent if self.intent in COUNTING and not reading.asks("permission") else "use"
            )
        if stated in ("text", None) and self.sizes and self._claims_a_credit(reading):
            return "parking"  # credits are for cars, whatever was asked last
        if stated in ("text", None) and self.uses and _is_about_the_same_use(reading):
            return "where" if reading.asks("where") else "use"
        if stated == "text" and self._answers_us(reading):
            stated = None
        if not stated and self.intent == "extra" and self.sizes and reading.quantities:
            return "parking"  # a new size changes nothing else on that card
        if stated or not reading.subjects:
            return stated or self.intent
        carried = self.intent in ABOUT_A_USE and (self.waiting or self.carries_on(reading))
        return self.intent if carried or (self.intent and not self.uses and self.waiting) else "use"

    def take_in(self, reading: Reading, intent: Intent | None, *, is_new: bool) -> None:
        if is_new:
            self.question, self.asked = reading.text, self.asked if intent == self.intent else []
        if reading.districts:
            codes = [district.code for district in reading.districts[:4]]
            if self.districts and codes != self.districts and is_new:
                self.lot, self.credits, self.asked_corner = {}, {}, False
            self.districts = codes
        self.family = reading.family or (None if is_new else self.family)
        if intent == "text":
            self._take_aside(reading)
        else:
            self.thing = ""
            if not self._amend_mix(reading, intent, is_new=is_new):
                self._take_uses(reading, intent, is_new=is_new)
            self._take_dimension(reading, is_new=is_new)
            self.lot |= lot_facts(reading.message, reading.quantities)
            self._take_yes_or_no(reading)
        if intent in COUNTING:
            self.credits |= credits_claimed(reading.message, reading.quantities)
        if intent == "overlay" and (layers := reading.message.find("overlay")):
            named = {phrase.value for phrase in layers} - {"any"}
            self.overlay = named.pop() if len(named) == 1 else None
        self.intent = intent

    def _answers_us(self, reading: Reading) -> bool:
        """Whether what looks like a new question is a reply, or varies the last one: "RT4?"."""
        message = reading.message
        if message.affirmed("topic") or reading.asks("meaning"):
            return False
        varies = reading.dimension or reading.is_located or reading.is_here or reading.quantities
        if not message.unexplained and (varies or message.find("modifier") or message.find("lot")):
            is_open = message.words[0].form in ("what", "how") and not reading.says("follow_up")
            return self.intent is not None and self.carries_on(reading) and not is_open
        if not self.waiting or reading.is_question:
            return bool(self.waiting) and reading.says("unsure")
        return bool(reading.says("unsure", "yes", "no") or self.waiting[0] == "use" or varies)

    def _claims_a_credit(self, reading: Reading) -> bool:
        message = reading.message
        if reading.subjects or reading.asks("bicycle") or message.affirmed("topic"):
            return False
        mentions_transit = self.intent in COUNTING and message.find("credit", "transit")
        claims = credits_claimed(message, reading.quantities) or mentions_transit
        return bool(claims) and not reading.is_question

    def _take_aside(self, reading: Reading) -> None:
        """A look-up leaves the project alone, but a new subject ends talk of an accessory."""
        things = reading.message.affirmed("topic", "thing")
        is_outbuilding = reading.building in OUTBUILDINGS
        if not things and not is_outbuilding:
            self.thing = self.thing if _points_back(reading) else ""
            return
        self.thing = reading.message.text(things[0].start, things[0].end) if things else ""
        self.dimension = {"building": reading.building} if is_outbuilding else {}
        self._forget_accessory()

    def _forget_accessory(self) -> None:
        use = self.uses[0][0] if self.uses else ""
        if use == "accessory-dwelling-unit" or is_no_building(use):
            self.uses, self.sizes = [], {}

    def _amend_mix(self, reading: Reading, intent: Intent | None, *, is_new: bool) -> bool:
        if is_new or intent not in COUNTING or not (self.uses and self.sizes):
            return False
        parts = amended([{"use": self.uses[0][0], **self.sizes}, *self.other_uses], reading)
        if parts:
            self.sizes, *self.other_uses = parts
            self.uses = [[self.sizes.pop("use")]]
        return bool(parts)

    def _take_uses(self, reading: Reading, intent: Intent | None, *, is_new: bool) -> None:
        message, quantities = reading.message, reading.quantities
        subjects = [m for m in reading.subjects if m.rank > 0 or is_new]
        if subjects and not is_new and self.uses and self._only_describes(subjects[0], reading):
            subjects = []
        if self.uses and _only_adds_a_window(reading):
            subjects = []
        if subjects or message.find("modifier", "drive_through"):
            self.has_window = bool(message.affirmed("modifier", "drive_through"))
        meant = message.standing([m for m in reading.mentions if m.role != "denies"])
        sized = sizes_by_use(message, meant, quantities)
        if subjects:
            uses = [list(mention.choices) for mention in subjects]
            is_other = bool(self.uses) and not set(uses[0]) & set(self.uses[0])
            if is_other and (is_new or not self.carries_on(reading)):
                self.sizes, self.credits, self.asked = {}, {}, []
            if is_other or sized:
                self.other_uses = []
            if is_new and reading.quantities and reading.districts:  # a question complete in itself
                self.sizes, self.credits = {}, {}
            self.uses, self.name = uses, subjects[0].typed
        elif is_new and intent == "use" and reading.districts and message.unexplained:
            self.uses = []  # some other thing is asked about, which has no listed name
        else:
            self.uses = [list(refine(tuple(use), message, quantities)) for use in self.uses]
        if len(sized) > 1 and intent in COUNTING:
            (first, self.sizes), *rest = sized
            self.uses, self.name = [list(first.choices)], first.typed
            self.other_uses = [{"use": mention.choices[0], **sizes} for mention, sizes in rest]
        else:
            self.sizes |= sizes_of(message, quantities)

    def _only_describes(self, mention: Mention, reading: Reading) -> bool:
        """The reply "24 units" sizes the townhouses under discussion, and names no new use."""
        is_named = reading.message.at(mention.start, "use") or mention.general
        counted = any(q.start == mention.start for q in reading.quantities)
        return counted and not is_named and self.uses[0][0] in DWELLINGS[1:]

    def _take_dimension(self, reading: Reading, *, is_new: bool) -> None:
        asked = dict(reading.dimension)
        building = self.dimension.get("building")
        if is_new:
            self.dimension = {"building": building} if building and _points_back(reading) else {}
        elif "measure" in asked or "edge" in asked:
            for stale in ("edge", "side", "bound", "street"):
                self.dimension.pop(stale, None)
        if reading.building:
            asked["building"] = reading.building
        elif "measure" in asked and _is_about_the_lot(reading, is_new=is_new):
            asked["building"] = ""  # not the building of an earlier question
            self._forget_accessory()
        elif self.dimension.get("building", "").startswith("adu"):
            asked["building"] = reading.message.first("adu_kind") or self.dimension["building"]
        self.dimension |= asked

    def _take_yes_or_no(self, reading: Reading) -> None:
        if not reading.says("yes", "no") or reading.says("unsure"):
            return
        for fact in ("corner_lot", "near_residential"):
            if self.waiting[:1] == [fact]:
                self.lot.setdefault(fact, not reading.says("no"))


def _points_back(reading: Reading) -> bool:
    """Has "it" for its subject, as in "How tall can it be?"."""
    message = reading.message
    has_own = reading.subjects or reading.building or message.find("topic", "thing", "procedure")
    asks_more = reading.doubt > 1 or reading.asks("approval", "parking")
    return not (has_own or asks_more) and any(
        word.form == "it" and message.text(max(at - 1, 0), at) != "on"  # "on it" is the lot
        for at, word in enumerate(message.words)
    )


def _is_about_the_lot(reading: Reading, *, is_new: bool) -> bool:
    return reading.is_here and (is_new or not reading.address) and not _points_back(reading)


def _only_adds_a_window(reading: Reading) -> bool:
    """Such as "What about a drive-thru?", which is for the business under discussion."""
    message = reading.message
    has_more = message.find("topic") or reading.doubt > 1 or reading.wants_a_figure
    is_alone = all(mention.choices == (DRIVE_THROUGH,) for mention in reading.mentions)
    is_general = reading.asks("where", "meaning") or "restaurant" in reading.text.lower()
    return (
        bool(message.find("modifier", "drive_through"))
        and is_alone
        and not (has_more or is_general)
    )


def _is_about_the_same_use(reading: Reading) -> bool:
    """Such as "Is that allowed?" or "Where can it go?", with no subject of its own."""
    kinds = {phrase.kind for phrase in reading.message.phrases}
    cues = {phrase.value for phrase in reading.message.find("asks")}
    is_bare = not reading.message.unexplained and kinds <= {"asks", "link", "talk", "code", "part"}
    return is_bare and bool(cues & {"permission", "where"}) and not cues & {"parking", "bicycle"}
