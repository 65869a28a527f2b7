"""Claims that a model proposes. It says which are about one thing, and code reads their values."""

from collections import defaultdict
from collections.abc import Iterator

from pydantic import BaseModel

from ...text.quantities import DATE
from ..phrasing import amount
from .claims.figures import Figure
from .claims.likeness import differ
from .claims.reading import Claims
from .claims.species import CALLS, CONSULTATION_RULE, calls_in
from .defects.conflicts import as_contradictions, as_defects
from .defects.quoting import defect
from .draft import Draft
from .results import Defect, Review
from .rules import plain, quantities
from .sentence import Sentence

MOST_CHARACTERS = 120_000  # of passages sent for their claims
MOST_CLAIMS = 400
SHORTEST_QUOTE = 12
INSTRUCTIONS = (
    "Also list as claims each quantity, date and species determination that the passages state "
    "more than once, whether or not the values agree. Give claims about the very same thing, under "
    "the same alternative, the same subject. Copy the value, and a quotation from one sentence "
    "that holds it, exactly."
)
PAIRED = " Gemini paired these passages; read them yourself."


class ProposedClaim(BaseModel):
    subject: str
    value: str
    quote: str


def claim_passages(draft: Draft) -> list[int]:
    """The paragraphs with a figure or a determination, as many as may be sent."""
    numbers, length = [], 0
    for number in dict.fromkeys(each.paragraph for each in draft.statements):
        sentences = draft.by_paragraph[number]
        if any(each.meets("amount|dated|any_call|row") for each in sentences):
            length += len(draft.paragraphs[number].text)
            numbers += [number] * (length <= MOST_CHARACTERS)
    return numbers


def add_model_claims(claims: Claims, review: Review, proposed: list[ProposedClaim]) -> str:
    """Adds the conflicts among them to the review. Gives a notice of any claim set aside."""
    if not proposed:
        return ""
    draft, refused = claims.draft, 0
    figures: dict[tuple[str, str], list[Figure]] = defaultdict(list)
    calls: dict[str, dict[str, Sentence]] = defaultdict(dict)
    for claim in proposed[:MOST_CLAIMS]:
        quote, value, subject = (
            " ".join(each.split()) for each in (claim.quote, claim.value, plain(claim.subject))
        )
        holding = (each for each in draft.statements if quote in each.text)
        sentence = next(holding, None) if len(quote) >= SHORTEST_QUOTE and value in quote else None
        if sentence and (figure := _figure(claims, sentence, value)):
            # Campsites may be called units, but acres are never miles.
            is_measured = figure.unit in quantities().units or figure.unit == DATE
            figures[subject, figure.unit * is_measured].append(figure)
        elif sentence and len(said := calls_in(plain(value))) == 1:
            calls[subject].setdefault(CALLS[said[0][1]], sentence)
        else:
            refused += 1
    reported = {frozenset(each.quotes) for each in review.defects}
    for first, *rest in figures.values():
        clash = [(first, each) for each in rest if differ(first, each)][:1]
        for found in as_defects(claims, clash):
            if frozenset(found.quotes) not in reported:
                review.defects.append(_paired(found))
                review.contradictions += as_contradictions(claims, clash)
    review.defects += (
        _paired(d) for d in _two_calls(draft, calls) if frozenset(d.quotes) not in reported
    )
    notice = (
        f"Set aside {amount(refused, 'claim')} of Gemini's that did not quote the draft exactly."
    )
    return notice * bool(refused)


def _figure(claims: Claims, sentence: Sentence, value: str) -> Figure | None:
    own = (each for each in (*claims.figures, *claims.dates) if each.sentence is sentence)
    return next(
        (each for each in own if f"{each.text} ".startswith(f"{value} ") or each.text in value),
        None,
    )


def _two_calls(draft: Draft, calls: dict[str, dict[str, Sentence]]) -> Iterator[Defect]:
    for given in calls.values():
        given.pop(CALLS["no_jeopardy"], None)
        if len(given) > 1:
            one, other, *_ = given
            yield defect(
                draft,
                "determination_conflict",
                f"Two determinations: “{one}” and “{other}” ({given[one].section[:60]})",
                f"The draft says “{one}” in one place and “{other}” in another.",
                [given[one], given[other]],
                CONSULTATION_RULE,
            )


def _paired(found: Defect) -> Defect:
    """How often such a pairing is right has not been measured."""
    return found.model_copy(update={"explanation": found.explanation + PAIRED, "confidence": None})
