"""Streams XML without ever expanding an entity or fetching anything."""

from collections.abc import Iterator
from typing import IO, Any

from lxml import etree

from ...errors import InputError

Element = Any  # lxml ships no types


def stream(source: IO[bytes], event: str, *tags: str) -> Iterator[Element]:
    """The elements with these names, in any namespace, at their "start" or their "end"."""
    elements = etree.iterparse(
        source,
        events=(event,),
        tag=[f"{{*}}{tag}" for tag in tags] or None,
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        for count, (_, element) in enumerate(elements):
            declared = element.getroottree().docinfo.internalDTD if count == 0 else None
            if declared is not None and declared.entities():
                raise InputError("it declares XML entities, which published law does not use")
            yield element
    except etree.XMLSyntaxError as error:
        raise InputError(f"it is not well-formed XML ({error.msg})") from error


def name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def release(element: Element) -> None:
    """Free a finished element, so that a whole title is never in memory."""
    element.clear()
    if (parent := element.getparent()) is not None:
        parent.remove(element)
