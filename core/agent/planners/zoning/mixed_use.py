"""Changing one part of a project of several uses, and keeping the rest."""

from ....zoning.wording.naming import Mention
from ....zoning.wording.reading import Reading
from ....zoning.wording.sizes import Fields, sizes_by_use, sizes_of

ADDING = {"add", "adding", "plus", "also", "too", "another"}


def amended(parts: list[Fields], reading: Reading) -> list[Fields] | None:
    """Each part is a use and its sizes. None if the message is no change to a mixed use."""
    message = reading.message
    forms = {word.form for word in message.words}
    adds = not forms.isdisjoint(ADDING)
    # "Also make it 20 units" gives the new total.
    grows = adds and forms.isdisjoint(("also", "too"))
    if len(parts) < 2 and not adds:
        return None
    parts = [dict(part) for part in parts]
    dropped = [_part_for(m, parts) for m in reading.mentions if m.role == "denies"]
    kept = [part for part in parts if part not in dropped]
    meant = message.standing([m for m in reading.mentions if m.role != "denies"])
    sized = sizes_by_use(message, meant, reading.quantities)
    if not kept or (meant and not sized) or forms & {"just", "only"}:
        return None
    for mention, sizes in sized:
        if part := _part_for(mention, kept):
            kept[kept.index(part)] |= _summed(part, sizes) if grows else sizes
        elif adds or any(dropped):
            kept.append({"use": mention.choices[0], **sizes})
        else:
            return None
    for size, value in ({} if meant else sizes_of(message, reading.quantities)).items():
        part = next((each for each in kept if size in each), kept[0])
        part |= _summed(part, {size: value}) if grows else {size: value}
    return kept if sized or len(parts) > 1 else None


def _part_for(mention: Mention, parts: list[Fields]) -> Fields | None:
    return next((part for part in parts if part["use"] in mention.choices), None)


def _summed(part: Fields, sizes: Fields) -> Fields:
    return {
        size: value if isinstance(value, str) else part.get(size, 0) + value
        for size, value in sizes.items()
    }
