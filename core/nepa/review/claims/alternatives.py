"""Which alternative a claim is about."""

from collections.abc import Iterable

from ....text.tokens import Span
from ..draft import Draft
from ..rules import cue, plain
from ..sentence import Sentence
from ..subjects import ALTERNATIVE

PROPOSAL, NO_ACTION = "the proposal", "no action"
SPELLED = {"one": "1", "two": "2", "three": "3"}
FOLLOWS = 45  # characters within which "under Alternative 2" belongs to the figure before it


class Alternatives:
    """Gives PROPOSAL, NO_ACTION or another alternative's label. The proposal is the default."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        # What a decision selects is its proposal, even if another alternative was first proposed.
        chosen = _label(draft, "selects_alternative") or _label(draft, "proposes_alternative")
        self._aliases = {chosen: PROPOSAL, _label(draft, "no_action_alternative"): NO_ACTION}

    def named(self, words: str) -> list[tuple[int, str]]:
        """Each alternative that the words name, and where."""
        labels = [(m.start(), SPELLED.get(m[1], m[1])) for m in ALTERNATIVE.finditer(words)]
        found = [(at, self._aliases.get(label, label)) for at, label in labels]
        found += [(m.start(), NO_ACTION) for m in cue("no_action_name").finditer(words)]
        found += [(m.start(), PROPOSAL) for m in cue("proposal_name").finditer(words)]
        return sorted(found)

    def of(self, sentence: Sentence, span: Span) -> str:
        """For a claim's words, by their own sentence or its headings."""
        return self._in_sentence(sentence, span, None) or self._first_in([sentence.headings.words])

    def carried_to(self, sentence: Sentence, span: Span, limit: int | None) -> tuple[str, bool]:
        """The same, but one named in the sentences before holds for this one. The flag is False
        where only they say so. The next claim of the sentence is at `limit`."""
        if own := self._in_sentence(sentence, span, limit):
            return own, True
        headed = self._first_in([sentence.headings.words])
        if sentence.has("about:no_action"):
            return NO_ACTION, headed == NO_ACTION
        carried = self._first_in((each.words for each in self._draft.before(sentence)), headed)
        return carried, carried == headed

    def _in_sentence(self, sentence: Sentence, span: Span, limit: int | None) -> str | None:
        words = plain(sentence.text)
        named = self.named(words)
        reach = min(span.end + FOLLOWS, len(words) if limit is None else limit)
        for at, name in named:
            if span.end <= at < reach and cue("under").search(words[span.end : at].rstrip()):
                return name
        if before := [name for at, name in named if at < span.start]:
            return before[-1]
        return named[0][1] if named and limit is None else None

    def _first_in(self, texts: Iterable[str], otherwise: str = PROPOSAL) -> str:
        for words in texts:
            if names := {name for _, name in self.named(words)}:
                return names.pop() if len(names) == 1 and names != {NO_ACTION} else PROPOSAL
        return otherwise


def _label(draft: Draft, definition: str) -> str:
    """The 2 of "Alternative 2: Proposed Action"."""
    for sentence in draft.sentences:
        found = sentence.has("alternative_name") and cue(definition).search(sentence.words)
        if found and (label := ALTERNATIVE.search(found[0])):
            return SPELLED.get(label[1], label[1])
    return ""
