"""An example as the model's inputs, and the scores that it should give."""

from dataclasses import dataclass, field

from core.agent.builtin.candidates import find_candidates
from core.reader.encoding import Encoder
from core.reader.labels import IRRELEVANT, SET, STATED, labels_of
from core.reader.model import WINDOW

from .examples import Example

TOO_SHORT_TO_IMPLY = 12  # words; so short a message says its kind of work, or has none


@dataclass
class Targets:
    """Each slice counts word pieces, and each number is a place in the domain's labels."""

    domain: str
    ids: list[int]
    marks: list[int]
    names: list[int] = field(default_factory=list)  # one for each piece; none if not labelled
    asks: list[tuple[slice, list[int]]] = field(default_factory=list)
    unmarked: list[int] = field(default_factory=list)  # asks that this example says nothing of
    figures: list[tuple[slice, int, list[bool]]] = field(default_factory=list)  # and which fit
    changes: list[tuple[slice, int]] = field(default_factory=list)
    roles: list[tuple[slice, int]] = field(default_factory=list)


def targets_of(example: Example, encoder: Encoder) -> Targets | None:
    """None for a message too long to read at once."""
    labels, marked = labels_of(example.domain), example.spans
    places, citations = find_candidates(example.text, example.domain)
    encoded = encoder.encode(example.text, [*places, *citations])
    if not 0 < len(encoded.ids) <= WINDOW:
        return None
    targets = Targets(example.domain, *encoder.inputs(encoded, example.domain, slice(None)))
    asked: dict[int, list[int]] = {}
    for piece, span in marked:
        at = sum(sentence.start < span.start for sentence in encoded.sentences[1:])
        asked.setdefault(at, []).extend(labels.asks.index(each) for each in piece.intents)
    targets.asks = [
        (encoded.pieces(s), asked.get(at, [])) for at, s in enumerate(encoded.sentences)
    ]
    is_marked = any(set(labels.optional) & set(piece.intents) for piece in example.pieces)
    if not is_marked and len(example.text.split()) > TOO_SHORT_TO_IMPLY:
        targets.unmarked = [labels.asks.index(each) for each in labels.optional]
    if example.intents_only:
        return targets

    names = [(piece, span) for piece, span in marked if piece.detail in labels.roles]
    targets.names = [0] * len(encoded.ids)
    for piece, span in names:
        held = encoded.pieces(span)
        label = 0 if piece.label == "place" else labels.names.index(piece.label)
        targets.names[held] = [label] * len(targets.names[held])
        targets.roles.append((held, labels.roles.index(piece.detail)))
    targets.roles += [
        (encoded.pieces(place), labels.roles.index(STATED))
        for place in places
        if not any(place.overlaps(span) for _, span in names)
    ]
    figures = [(piece, span) for piece, span in marked if piece.detail in labels.changes]
    for quantity in encoded.quantities:
        label_name, change = next(
            ((p.label, p.detail) for p, span in figures if span.overlaps(quantity)),
            (IRRELEVANT, SET),
        )
        fitting = [labels.fits(each, quantity) for each in labels.figures]
        label, held = labels.figures.index(label_name), encoded.pieces(quantity)
        if fitting[label]:
            targets.figures.append((held, label, fitting))
            targets.changes += [(held, labels.changes.index(change))] if label else []
    return targets
