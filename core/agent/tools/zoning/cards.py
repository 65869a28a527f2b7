"""What the zoning tools share: settling the district and the use, and dressing the answer."""

from collections.abc import Callable

from ....briefing import Action, Finding
from ....geo.catalogue import slug
from ....law.library import Library
from ....zoning.comparing import side_by_side
from ....zoning.districts import District, base_districts
from ....zoning.figures import listed
from ....zoning.overlays import on_site
from ....zoning.site import ZonedParcel, site_of
from ....zoning.uses.table import all_uses, use_named
from ....zoning.wording.meaning import uses_like
from ....zoning.wording.reading import read
from ...tool import Context

Rule = Callable[[District, ZonedParcel | None], Finding]
WHICH_SITE = "Which property? Type its address, click it on the map, or give its zoning district."


def say(label: str, message: str | None = None) -> Action:
    """A button that sends the next message."""
    return Action(
        action_id=slug(label), label=label, message=message, target_agent="zoning_interpreter"
    )


def for_district(context: Context, typed: str | None, rule: Rule) -> Finding:
    """Applies a rule in the district named, or else in each district of the selected site."""
    site = site_of(context.feature, context.atlas)
    if typed:
        return _for_named(typed, site, rule)
    if site is None:
        return Finding.asking(WHICH_SITE, "address")
    if not site.districts:
        question = (
            f"The zoning of {site.address} is not in the map data held here. If you know its "
            "district, type it (such as RT4 or LB2); the City's zoning map shows it."
        )
        return on_site(Finding.asking(question, "district"), site)
    cases = [(f"{d} ({share:.0%} of the lot)", rule(d, site)) for d, share in site.districts]
    if asking := next((each for _, each in cases if each.outcome == "needs_input"), None):
        return on_site(asking, site)
    finding = side_by_side(cases, "This lot lies in more than one district.")
    if len(cases) > 1:
        finding.result["districts"] = {d.code: round(share, 3) for d, share in site.districts}
    return on_site(finding, site)


def _for_named(typed: str, site: ZonedParcel | None, rule: Rule) -> Finding:
    district = District.parse(typed)
    if district is None:
        return _no_such_district(typed)
    if site is None:
        return rule(district, None)
    mapped = [each for each, _ in site.districts]
    if same := next((each for each in mapped if district.code in (each.code, each.base)), None):
        return on_site(rule(same, site), site)
    if mapped:
        finding = rule(district, None)
        finding.notices.append(
            f"This answer is for {district}, as you asked. The selected site, {site.address}, is "
            f"zoned {listed([each.code for each in mapped])}."
        )
        return finding
    finding = rule(district, site)
    finding.notices.append(f"{district} is the district you gave; the map data cannot confirm it.")
    return on_site(finding, site)


def _no_such_district(typed: str) -> Finding:
    codes = [each.code for each in base_districts()]
    alike = [code for code in codes if code[:2] == typed[:2].upper()]
    return Finding(
        summary=f"Milwaukee has no zoning district called {typed.upper()}.",
        detail=f"The {'nearest' if alike else 'base'} districts are {listed(alike or codes)}. "
        "Type one of them, or an address.",
        outcome="not_found",
    )


def uses_called(name: str, library: Library) -> tuple[list[str], bool]:
    """The uses a name could mean, and whether it is listed rather than only like one that is."""
    if any(use.id == name for use in all_uses()):
        return [name], True
    reading = read(name)
    subject = reading.subjects[0] if reading.subjects else None
    unexplained = reading.message.unexplained
    vague = subject and (subject.general or subject.choices[1:])
    if subject and not (
        subject.end - subject.start == 1 and subject.start - 1 in unexplained and vague
    ):
        return list(subject.choices), True
    alike = [each.use for each in uses_like(name, library.embedder)]
    return list(dict.fromkeys([*alike, *(subject.choices if subject else [])])), False


def one_use(name: str, library: Library) -> str | Finding:
    """The use's id, or the question that would settle it."""
    choices, is_listed = uses_called(name, library)
    if is_listed and len(choices) == 1:
        return choices[0]
    if is_listed:
        return which_use(name, choices)
    unlisted = f"The ordinance lists no use called “{name}”."
    if choices:
        return which_use(name, choices, f"{unlisted} Is it one of these?")
    return Finding.asking(f"{unlisted} What would happen on the site, in other words?", "use")


def which_use(name: str, choices: list[str], question: str = "") -> Finding:
    names = [use_named(choice).name for choice in choices]
    return Finding.asking(
        question or f"The ordinance treats “{name}” as more than one use. Which is yours?",
        "use",
        detail="\n".join(f"- {each}" for each in names),
        result={"choices": choices},
        suggested_actions=[say(each) for each in names],
    )
