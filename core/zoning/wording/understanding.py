"""One reading of a message from two witnesses: its listed cues, and its meaning.

The cues are exact and miss what nobody listed. The examples catch those, and where the two
disagree the answer is less certain.
"""

from dataclasses import dataclass, replace
from typing import cast

from ...law.citation import find_citations
from ...law.embedding import Embedder
from ...law.library import Library
from ..dimensions.outbuildings import OUTBUILDINGS
from .described import settle_use
from .examples import Odds, example_questions, odds_of, words_of
from .intent import Intent, has_no_table, intent_of, is_sized
from .phrases import Phrase
from .reading import Reading
from .sizes import EDGE_ORDER, Fields
from .weighing import KINDS, kind_of, measure_of, share_of, strength, suggests_a_number, weighed

TABLES = ("use", "parking", "bicycle", "dimension")
# The odds at which meaning overrules the cues, with a district named and without.
ENOUGH, ENOUGH_UNPLACED = 0.5, 0.75
ENOUGH_TO_GUESS, ENOUGH_FOR_A_USE, BEYOND_QUESTION = 0.3, 0.72, 0.8
ENOUGH_TO_SET_ASIDE = 0.68  # a subject that the cues would send to the text
ENOUGH_FOR_A_MEASURE, HARDLY = 0.6, 0.12
DOUBTFUL = 0.3  # a relevance low enough that the card warns
OUTBUILDING_MEASURES = ("height", "sidewall_height", "setbacks")


@dataclass(frozen=True)
class Understanding:
    reading: Reading
    intent: Intent | None
    certainty: float = 1.0  # the most that the answer's relevance can be
    is_inferred: bool = False  # the meaning decided, so unlisted words are no cause for doubt
    notices: tuple[str, ...] = ()
    other_uses: tuple[str, ...] = ()  # runners-up to a use that was matched by meaning


def understand(reading: Reading, library: Library, *, has_site: bool = False) -> Understanding:
    cued = intent_of(reading)
    if _is_beyond_doubt(reading, cued):
        return Understanding(reading, cued)
    if (embedder := library.embedder) is None:
        return _by_shape(reading, cued)
    is_placed = reading.is_located or reading.is_here or has_site
    odds = weighed(odds_of(reading, embedder), reading)
    understood = _settle_intent(reading, cued, odds)
    return _with_the_use(understood, odds, embedder, is_placed=is_placed)


def _is_beyond_doubt(reading: Reading, cued: Intent | None) -> bool:
    if cued in ("overlay", "extra") or find_citations(reading.text) or reading.is_correction:
        return True
    if reading.message.unexplained or reading.message.mended:
        return False
    if cued == "use":
        if reading.subjects[0].is_activity or reading.wants_a_figure:
            return False
        return not (reading.asks("amount") or reading.message.find("bound") or reading.quantities)
    return cued in ("parking", "bicycle", "where", "zoning")


def _by_shape(reading: Reading, cued: Intent | None) -> Understanding:
    """Without the model: a question of how many is never answered with a yes."""
    if cued in ("use", None) and reading.subjects and reading.wants_a_figure:
        return Understanding(reading, "parking" if is_sized(reading) else "text", DOUBTFUL)
    return Understanding(reading, cued)


def _settle_intent(reading: Reading, cued: Intent | None, odds: Odds) -> Understanding:
    kind = max((*KINDS, "dimension"), key=lambda each: strength(odds, each))
    share = strength(odds, kind)
    if cued == "dimension" and (kind not in TABLES or kind == cued or share < ENOUGH_UNPLACED):
        return _settle_measure(reading, odds, is_cued=True)
    if cued in ("parking", "bicycle") and (kind, cued) != ("bicycle", "parking"):
        is_rivalled = kind in ("use", "dimension") and share > ENOUGH_UNPLACED
        return Understanding(reading, cued, DOUBTFUL if is_rivalled else 1)
    needed = (
        ENOUGH if reading.districts or (reading.address and cued != "text") else ENOUGH_UNPLACED
    )
    if reading.districts and cued in ("use", None) and suggests_a_number(reading):
        needed = ENOUGH_TO_GUESS  # the likeliest table, with a warning, beats a yes
    is_clear = reading.is_located and share >= ENOUGH_TO_SET_ASIDE
    is_open = not has_no_table(reading, is_clear=is_clear) and (
        cued not in ("where", "report") or kind != "use"
    )
    if kind in ("parking", "bicycle") and not (reading.is_located or is_sized(reading)):
        is_open &= reading.wants_a_figure  # else it may be about the kind or place of the spaces
    if kind == "bicycle" and any(word.form == "where" for word in reading.message.words):
        is_open = False
    if kind in TABLES[1:] and _counts_something_else(reading, kind):
        is_open, share = is_open and share > BEYOND_QUESTION, min(share, ENOUGH)
    if (
        cued == "dimension"
        and kind == "use"
        and not reading.subjects
        and not _suggests_more(reading)
    ):
        return Understanding(reading, "text")  # "I blow glass": a use may yet be described
    if is_open and kind in TABLES and kind != cued and share >= needed:
        if kind == "dimension":
            understood = _settle_measure(reading, odds, is_cued=False)
            if _has_a_row(understood.reading):
                return understood
        elif kind != "use" or (reading.subjects and _is_wanted(reading)):
            explained = _explained(reading, kind)
            return Understanding(explained, cast(Intent, kind), _certainty(share), True)
    if cued in ("use", None) and reading.subjects:
        if reading.wants_a_figure and reading.is_question:
            return Understanding(reading, "text")
        rival = max(strength(odds, each) for each in TABLES[1:])
        if rival > share_of(odds, "use", "facts"):
            return Understanding(reading, cued, DOUBTFUL)
    return Understanding(reading, cued)


def _suggests_more(reading: Reading) -> bool:
    return reading.wants_a_figure or not reading.message.unexplained


def _counts_something_else(reading: Reading, kind: str) -> bool:
    """How many bathrooms, or how thick: no example of that kind measures such a thing."""
    message = reading.message
    known = {w for label in example_questions() if kind_of(label) == kind for w in words_of(label)}
    strange = [at for at in reading.counted if at in message.unexplained]
    return bool(strange) and all(message.words[at].form not in known for at in reading.counted[-1:])


def _is_wanted(reading: Reading) -> bool:
    """The use is what is asked about, and not the place where something else would happen."""
    subject = reading.subjects[0]
    return reading.is_located and subject.role != "owns" and not subject.general


def _has_a_row(reading: Reading) -> bool:
    measure = reading.dimension["measure"]
    return reading.building not in OUTBUILDINGS or measure in OUTBUILDING_MEASURES


def _settle_measure(reading: Reading, odds: Odds, *, is_cued: bool) -> Understanding:
    """Which figure is wanted. An edge or a bound that the message spells out always stands."""
    stated, total = reading.dimension, share_of(odds, "dimension")
    labels = {label: chance / total for label, chance in odds.items() if label not in KINDS}

    def chance(measure: str | None) -> float:
        return sum(each for label, each in labels.items() if measure_of(label) == measure)

    measure = likeliest = max(map(measure_of, labels), key=chance)
    cued = stated.get("measure")
    if cued == "separation" and not (reading.building or "").startswith("adu"):
        cued = None  # "between the house and the lot line"
    is_unlearned = cued and cued not in map(measure_of, labels)
    is_overruled = chance(measure) > ENOUGH_FOR_A_MEASURE and chance(cued) < HARDLY
    if cued and (is_unlearned or not (is_overruled and total > ENOUGH)):
        measure = cued
    if is_unlearned:
        return Understanding(reading, "dimension")
    label = max((each for each in labels if measure_of(each) == measure), key=labels.__getitem__)
    name, _, bound = label.partition(" ")
    is_clear = labels[label] > ENOUGH_FOR_A_MEASURE * chance(measure)
    inferred: Fields = {"measure": measure}
    is_farthest = measure == "setbacks" and labels[label] > ENOUGH_UNPLACED
    is_vague = measure != cued or bool(reading.doubt) or is_farthest
    if name in EDGE_ORDER and is_clear and not reading.message.find("edge"):
        inferred["edge"] = stated.get("edge", name)
    if bound and is_clear and is_vague and "bound" not in stated:
        inferred["bound"] = bound
    is_plain = not reading.doubt and chance(measure) > HARDLY / 4
    certainty = chance(measure) if is_cued and measure == cued else total * chance(measure)
    if is_cued and measure == cued and (is_plain or measure == likeliest):
        certainty = 1.0
    if is_cued and total < ENOUGH and reading.asks("permission") and not reading.wants_a_figure:
        certainty = DOUBTFUL  # it may only ask whether the use is allowed
    explained = _explained(replace(reading, inferred=inferred), label)
    return Understanding(explained, "dimension", _certainty(certainty), not is_cued)


def _certainty(share: float) -> float:
    return round(share, 2) if share >= ENOUGH_FOR_A_MEASURE else DOUBTFUL


def _explained(reading: Reading, label: str) -> Reading:
    """The reading with the words that those examples use no longer counted as strange."""
    message = reading.message
    known = [at for at in message.unexplained if message.words[at].form in words_of(label)]
    phrases = [*message.phrases, *(Phrase("example", label, at, at + 1) for at in known)]
    return replace(reading, message=replace(message, phrases=phrases))


def _unmatched(understood: Understanding, odds: Odds) -> Understanding:
    """Whether something is allowed in a district, where the something is like no use."""
    reading = understood.reading
    is_lost = reading.districts and odds["use"] > ENOUGH_UNPLACED and not has_no_table(reading)
    if not is_lost or understood.intent not in ("text", "zoning", None):
        return understood
    if reading.subjects or not _explained(reading, "use").message.unexplained:
        return understood
    if understood.intent == "text":
        return replace(understood, certainty=DOUBTFUL)
    return Understanding(_explained(reading, "use"), "use")


def _with_the_use(
    understood: Understanding, odds: Odds, embedder: Embedder, *, is_placed: bool
) -> Understanding:
    """Looks for a use that is described and not named, or that the name alone gets wrong."""
    reading, intent = understood.reading, understood.intent
    if intent in ("text", "zoning", None):
        rival = max(strength(odds, kind) for kind in ("text", *TABLES[1:]))
        asks_if = 1 - 1.5 * rival if reading.is_located else odds["use"]
        is_yes_or_no = reading.is_question and not suggests_a_number(reading)
        if reading.districts and (odds["use"] > rival or (is_yes_or_no and odds["text"] < HARDLY)):
            asks_if = 1
        if asks_if < ENOUGH or not is_placed or reading.wants_a_figure:
            return understood
    elif intent not in ("use", "parking", "bicycle", "where"):
        return understood
    if intent in ("use", "parking", "bicycle"):
        reading = _explained(reading, intent)
    match = settle_use(reading, embedder, is_expected=intent in (*TABLES, "where"))
    if match is None:
        return _unmatched(understood, odds)
    return Understanding(
        match.reading,
        "use" if intent in ("text", "zoning") else intent,
        min(understood.certainty, match.share if match.share > ENOUGH_FOR_A_USE else DOUBTFUL),
        understood.is_inferred or match.reading is not reading,
        (match.notice,),
        match.others,
    )
