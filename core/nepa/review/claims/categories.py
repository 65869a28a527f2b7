"""The categorical exclusions that a draft relies on."""

from ....law.citation import Citation, find_citations
from ...tables import Category, categories
from ..draft import Draft
from ..rules import phrases
from ..sentence import Sentence


def relied_on(draft: Draft) -> list[tuple[Category, Sentence]]:
    """The categories that a CE finding names, by number, citation or section of the Act."""
    found: dict[str, tuple[Category, Sentence]] = {}
    statements = draft.statements if draft.kind == "CE" else ()
    for sentence in (each for each in statements if each.meets("category -not_this_category")):
        cited = [mention.citation for mention in find_citations(sentence.text)]
        for category in categories():
            own = filter(None, map(Citation.parse, (category.citation, category.former)))
            named = (
                phrases(f"{category.id.lower().removesuffix('-usfs')}").search(sentence.words)
                if category.former
                else None
            )
            if named or any(each.contains(other) for each in own for other in cited):
                found.setdefault(category.id, (category, sentence))
    return list(found.values())
