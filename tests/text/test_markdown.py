from core.text.markdown import escape_markdown


def test_a_file_keeps_its_ordinary_punctuation():
    assert escape_markdown("Lot 4-a:\n *$5* | more.") == r"Lot 4-a: \*\$5\* \| more."


def test_every_mark_can_be_escaped():
    assert escape_markdown(":smile: 1.", every_mark=True) == r"\:smile\: 1\."
