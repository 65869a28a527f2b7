"""The official text and the summaries of one domain, by citation."""

from collections import defaultdict
from collections.abc import Sequence

from .outline import lineage
from .passage import Passage
from .shelving import Shelved
from .summaries import Summary


class Holdings:
    def __init__(self, documents: Sequence[Shelved], summaries: Sequence[Summary]) -> None:
        self.documents = documents
        self.summaries = summaries
        self.passages = [passage for each in documents for passage in each.document.passages]
        self._holder = [each for each in documents for _ in each.document.passages]
        self._under: dict[str, list[int]] = defaultdict(list)
        for number, passage in enumerate(self.passages):
            for unit in lineage(passage.citation):
                self._under[unit].append(number)
        self._summary: dict[str, Summary] = {}
        self._summaries_under: dict[str, list[Summary]] = defaultdict(list)
        for summary in summaries:
            self._summary.setdefault(summary.citation, summary)
            for unit in lineage(summary.citation):
                self._summaries_under[unit].append(summary)

    def holds(self, citation: str) -> bool:
        return citation in self._under

    def text_of(self, citation: str) -> list[Passage]:
        """The unit's passages and those of all under it, in reading order."""
        return [self.passages[number] for number in self._under.get(citation, ())]

    def document_of(self, citation: str) -> Shelved | None:
        return self._holder[self._under[citation][0]] if self.holds(citation) else None

    def nearest_summary(self, citation: str) -> Summary | None:
        """The summary of this unit, or else of the narrowest unit that holds it."""
        return next(filter(None, map(self._summary.get, lineage(citation))), None)

    def summaries_under(self, citation: str) -> list[Summary]:
        return self._summaries_under.get(citation, [])
