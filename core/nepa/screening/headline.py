"""A screening's answer, in the sentence or two that lead its card."""

from ..citing import cited
from ..phrasing import listed, lower, quoted, work_named
from ..project import OTHER, OTHER_WORK
from ..resources import ROADLESS, WILDERNESS
from ..tables import vocabulary
from ..units.layout import in_brief
from .exclusions import Verdict
from .pathway import Screening


def headline(screening: Screening) -> str:
    answer = _answer(screening)
    if screening.pathway in ("CE", "EA", "EIS"):
        if screening.meets_roadless_rule and screening.is_inside(ROADLESS):
            answer += " But the roadless rule may prohibit this work here."
        elif screening.forbidden_in_wilderness and screening.touches(WILDERNESS):
            answer += " The work must stay out of wilderness."
        elif screening.is_inside(WILDERNESS):
            answer += " The Wilderness Act also limits work here."
    whole_sector = screening.is_measured and screening.site and screening.site.kind == "sector"
    if whole_sector and any(verdict.excesses for verdict in screening.obstacles):
        answer += " That is the whole sector: give the acres to be treated, if fewer."
    return answer


def _answer(screening: Screening) -> str:
    match screening.pathway:
        case None if screening.missing == [OTHER_WORK]:
            return (
                f"Does the project include {quoted(screening.project.other_work)}? SiteCite does "
                "not recognise that work, and an exclusion must cover every part."
            )
        case None:
            asked = " ".join(vocabulary().numbers[fact].question for fact in screening.missing)
            hinges = [f"{v.category.title} fits if {v.provided}." for v in screening.awaited]
            return " ".join([asked, *hinges])
        case "barred":
            forbidden = work_named(screening.forbidden_in_wilderness)
            where = screening.survey.names(WILDERNESS) or "wilderness"
            if screening.is_stated(WILDERNESS) or screening.site is None:
                return f"Barred: the Wilderness Act does not allow {forbidden} in {where}."
            within = [unit.name for unit in screening.units if unit.survey.hits(WILDERNESS)]
            verb = "overlap" if len(within) > 1 else "overlaps"
            part = in_brief(within) or screening.site.name
            return (
                f"Barred as bounded: {part} {verb} {where}, where the "
                f"Wilderness Act does not allow {forbidden}."
            )
        case "EIS" if screening.eis_rule and not screening.is_significant:
            return cited(screening.eis_rule)
        case "EIS":
            return (
                "An environmental impact statement is needed, as significant effects are foreseen."
            )
        case "CE":
            titles = listed(verdict.category.title for verdict in screening.relied_on)
            if all(verdict.category.exempt for verdict in screening.relied_on):
                return f"NEPA does not apply, under {titles}, if nothing changes but the paperwork."
            fit = "Categorical exclusions together cover this"
            fit = fit if len(screening.relied_on) > 1 else "A categorical exclusion fits"
            return f"{fit}: {titles}, if there is no extraordinary circumstance."
    if doubted := listed(screening.doubted_resources):
        return (
            f"An environmental assessment is needed: whether the effect on {doubted} is "
            "significant is uncertain, and that rules out a categorical exclusion."
        )
    if screening.available_if and not screening.obstacles:
        titles = listed(v.category.title for v in screening.available_if if v.unconfirmed)
        titles = listed([titles, *(v.category.title for v in screening.alternatives)], "or")
        return f"An environmental assessment is needed, unless the project qualifies for {titles}."
    reasons = [_shortfall(verdict, screening) for verdict in screening.obstacles]
    explained = {action for verdict in screening.obstacles for action in verdict.covers}
    if left := [action for action in screening.uncovered if action not in explained]:
        reasons.append(f"no exclusion tested covers {work_in_words(screening, left)}")
    return f"An environmental assessment is needed: {'; '.join(reasons)}."


def _shortfall(verdict: Verdict, screening: Screening) -> str:
    if verdict.excesses:
        return f"{lower(verdict.excesses[0].text)} for {verdict.category.title}"
    work = work_named(action for action in verdict.covers if action in screening.uncovered)
    which = f"for {work}, " if len(screening.project.actions) > 1 else ""
    return f"{which}{verdict.category.title} does not fit ({lower(verdict.failures[0])})"


def work_in_words(screening: Screening, actions: list[str]) -> str:
    """Work that no action names is given as the user put it."""
    other = quoted(screening.project.other_work)
    return listed(other if a == OTHER and other else work_named([a]) for a in actions)
