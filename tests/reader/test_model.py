import pytest

from core.reader.calibration import calibrated
from core.reader.labels import DOMAINS, labels_of
from core.reader.model import MODEL_FILE
from core.reader.reading import read
from core.text.quantities import find_quantities
from training.examples import FOLDER, parse, read_examples


def test_the_model_is_small_enough_to_ship():
    assert MODEL_FILE.stat().st_size <= 25_000_000


@pytest.mark.parametrize("domain", DOMAINS)
def test_every_label_has_examples(domain):
    pieces = [
        piece
        for path in FOLDER.glob(f"{domain}-*.txt")
        for example in read_examples(path)
        for piece in example.pieces
    ]
    taught = {each for piece in pieces for each in (piece.label, piece.detail, *piece.intents)}
    labels = labels_of(domain)
    assert {*labels.asks, *labels.figures, *labels.names, *labels.roles} - taught == {"irrelevant"}


def test_a_slip_in_the_markup_is_named():
    with pytest.raises(ValueError, match="unknown label"):
        parse("[40 acres|acers]", "nepa")


@pytest.mark.parametrize("figure", ["$4,500", "85 mph", "70 pounds", "3 miles"])
def test_a_figure_in_another_unit_cannot_be_an_area(figure):
    [quantity] = find_quantities(figure)
    assert not labels_of("nepa").fits("acres", quantity)


def test_a_message_longer_than_the_window_is_read_to_its_end():
    preamble = "The crew drove up on Tuesday and had a look around. " * 40
    reading = read(f"{preamble}We want to salvage 180 acres.", "nepa")
    assert [figure.text for figure in reading.measuring("acres")] == ["180 acres"]


@pytest.mark.parametrize("text", ["?", "…", "🔥", "a" * 3000, "1 " * 1500])
def test_any_text_can_be_read(text):
    assert read(text, "zoning").text == text


@pytest.mark.parametrize("domain", DOMAINS)
def test_calibration_keeps_the_order_of_chances(domain):
    chances = [calibrated(chance, domain) for chance in (0, 0.2, 0.6, 0.99, 1)]
    assert chances == sorted(set(chances))
    assert chances[-1] == 1
