"""The components that forbid the very work that is proposed, somewhere or at some time."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ...text.sentences import printed_sentences
from ..project import Project
from .component import CONSTRAINTS, Component
from .topics import Topic, topics_of, wording


@dataclass(frozen=True)
class Prohibition:
    component: Component
    work: str  # such as "temporary roads"
    sentence: str


def prohibitions(project: Project, components: Sequence[Component]) -> list[Prohibition]:
    """Each component once. The strictest for each kind of work comes before any second one."""
    binding = [each for each in components if each.kind in CONSTRAINTS]
    binding.sort(key=lambda each: (each.is_for_one_area, CONSTRAINTS.index(each.kind)))
    found: dict[Component, tuple[int, Prohibition]] = {}
    counts = Counter[str]()
    for topic in topics_of(project):
        for component in binding:
            if component not in found and (sentence := _forbidding(component, topic)):
                counts[topic.label] += 1
                found[component] = (
                    counts[topic.label],
                    Prohibition(component, topic.label, sentence),
                )
    return [each for _, each in sorted(found.values(), key=lambda pair: pair[0])]


def _forbidding(component: Component, topic: Topic) -> str:
    text = component.text
    if not topic.names.search(text):
        return ""
    sentences = (text[span.start : span.end] for span in printed_sentences(text))
    return next((s for s in sentences if topic.names.search(s) and wording().forbids.search(s)), "")
