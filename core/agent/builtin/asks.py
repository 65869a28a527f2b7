"""The questions in a message, and the chance that they are the ones it asks."""

from collections.abc import Iterator, Sequence

from ...reader.labels import labels_of
from ...reader.reading import LIKELY, Reading, Sentence
from ...text.tokens import blank
from .advisor import LAW, Ask

# Intents that steer the conversation and ask nothing.
STEERING = ("hello", "thanks", "restart", "undo", "original", "yes", "no", "unknown", "foreign")


def asks_of(reading: Reading) -> list[Ask]:
    """In the order asked. A question that is put twice counts once."""
    asks: dict[object, Ask] = {}
    found = [each for each in _candidates(reading) if each[1] >= LIKELY]
    on_law = [s for label, _, s in found if label == LAW and s.chances["refers"] < LIKELY]
    for label, chance, sentence in found:
        is_apart = label == LAW and len(on_law) > 1 and sentence in on_law and "?" in sentence.text
        others = [s for other, _, s in found if s != sentence and (other != LAW or is_apart)]
        text = " ".join(s.text for s in _in_english(reading) if s not in others)
        key = (label, sentence.start) if is_apart else label
        if key not in asks or chance > asks[key].chance:
            asks[key] = Ask(label, chance, sentence, text)
    return list(asks.values())


def best_guess(reading: Reading, alike: Sequence[str]) -> Ask:
    """For a message in which no question is likely: the likeliest.

    Questions that are `alike` split their chance, so together they may outweigh another.
    """
    label, chance, sentence = max(_candidates(reading), key=lambda each: each[1])
    shares = {each: sentence.chances[each] for each in alike}
    if sum(shares.values()) > max(chance, LIKELY):
        label, chance = max(shares.items(), key=lambda each: each[1])
    return Ask(label, chance, sentence, reading.text)


def chance_of_no_other(reading: Reading, answered: Sequence[str]) -> float:
    passed_over = (
        c for label, c, _ in _candidates(reading) if label not in answered and c < LIKELY
    )
    return 1 - max(passed_over, default=0)


def foreign(reading: Reading) -> list[Sentence]:
    """A sentence that is mostly an address or a figure is in no language."""
    rest = blank(reading.text, [*reading.places, *reading.figures])
    return [
        each
        for each in reading.sentences
        if each.chances["foreign"] >= LIKELY
        and 2 * sum(map(str.isalpha, rest[each.start : each.end])) > len(each.text)
    ]


def _in_english(reading: Reading) -> list[Sentence]:
    unread = foreign(reading)
    return [each for each in reading.sentences if each not in unread]


def _candidates(reading: Reading) -> Iterator[tuple[str, float, Sentence]]:
    labels = [label for label in labels_of(reading.domain).intents if label not in STEERING]
    for sentence in _in_english(reading):
        for label in sorted(labels, key=lambda label: -sentence.chances[label]):
            yield label, sentence.chances[label], sentence
