"""Reads marked-up examples. To check files and count their labels:

python -m training.examples FILE...
"""

import re
import sys
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from core.reader.labels import SET, STATED, labels_of
from core.text.tokens import Span, plain

FOLDER = Path(__file__).parent / "examples"
MARK = re.compile(r"\[([^\[\]|{}]+)\|(\w+)(?:/(\w+))?\]| ?\{([\w ]+)\}")


@dataclass(frozen=True)
class Piece:
    """A run of the message: plain words, a labelled figure or name, or the place of an intent."""

    text: str = ""
    label: str = ""
    detail: str = ""  # a figure's change, or a name's role
    intents: tuple[str, ...] = ()


@dataclass(frozen=True)
class Example:
    domain: str
    pieces: tuple[Piece, ...]
    intents_only: bool = False

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    @property
    def spans(self) -> list[tuple[Piece, Span]]:
        ends = accumulate(len(piece.text) for piece in self.pieces)
        return [(p, Span(end - len(p.text), end)) for p, end in zip(self.pieces, ends, strict=True)]


def parse(line: str, domain: str) -> Example:
    marked, pieces, at = plain(line).removeprefix("~").strip(), [], 0
    for mark in MARK.finditer(marked):
        pieces += [Piece(marked[at : mark.start()]), _piece(mark, domain)]
        at = mark.end()
    pieces.append(Piece(marked[at:]))
    if any(set(piece.text) & set("[]{}|") for piece in pieces):
        raise ValueError("a bracket, brace or bar is out of place")
    kept = tuple(piece for piece in pieces if piece.text or piece.intents)
    return Example(domain, kept, intents_only=line.startswith("~"))


def _piece(mark: re.Match[str], domain: str) -> Piece:
    labels = labels_of(domain)
    text, label, detail, intents = mark.groups()
    if intents:
        if unknown := set(intents.split()) - {*labels.intents, *labels.qualifiers}:
            raise ValueError(f"unknown intent {unknown.pop()}")
        return Piece(intents=tuple(intents.split()))
    if label in labels.figures and (detail or SET) in labels.changes:
        return Piece(text, label, detail or SET)
    if label in labels.names and (detail or STATED) in labels.roles:
        return Piece(text, label, detail or STATED)
    raise ValueError(f"unknown label in {mark[0]}")


def read_examples(path: Path) -> list[Example]:
    examples, faults = [], []
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1):
        try:
            if line.strip():
                examples.append(parse(line, path.name.partition("-")[0]))
        except ValueError as error:
            faults.append(f"{path.name}, line {number}: {error}")
    if faults:
        raise ValueError("\n".join(faults))
    return examples


def main() -> None:
    try:
        examples = [each for name in sys.argv[1:] for each in read_examples(Path(name))]
    except ValueError as error:
        sys.exit(str(error))
    pieces = [piece for example in examples for piece in example.pieces]
    words = sum(len(example.text.split()) for example in examples)
    print(f"{len(examples)} messages, {words / len(examples):.0f} words on average")
    print("Intents:", dict(Counter(name for piece in pieces for name in piece.intents)))
    print("Labels:", dict(Counter(piece.label for piece in pieces if piece.label)))
    print("Changes and roles:", dict(Counter(piece.detail for piece in pieces if piece.label)))


if __name__ == "__main__":
    main()
