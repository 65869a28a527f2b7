"""Questions to offer before anything has been asked."""

from ...geo.atlas import Atlas
from ...geo.feature import Feature
from ...zoning.site import ZonedParcel, site_of
from ...zoning.uses.table import use_status
from ..tools.zoning import REPORT

TIDS = "tax_incremental_districts"


def for_a_parcel(feature: Feature | None, atlas: Atlas) -> list[str]:
    """Short questions that fit the selection."""
    site = site_of(feature, atlas)
    if site is None:
        return [
            "What parking do I need for my restaurant?",
            "Can I build a duplex in RT4?",
            "Where can I open a brewpub?",
            "How tall can a front yard fence be?",
        ]
    if not site.districts or not site.districts[0][0].has_tables:
        return [
            "What is the zoning here?",
            "Which overlays apply here?",
            "How does a rezoning work?",
        ]
    district = site.districts[0][0]
    if district.family == "residential":
        fitting = ["Can I build a duplex here?", "What are the setbacks for my lot?"]
    elif district.family == "industrial":
        fitting = ["Can I open a microbrewery here?", "What is the height limit here?"]
    elif use_status("restaurant-without-drive-through-facility", district) == "permitted":
        fitting = ["Parking for a 3,000 sq ft restaurant?", "Can I open a bar here?"]
    else:
        fitting = ["Can I open a day care center here?", "Can I open a restaurant here?"]
    return [REPORT, *fitting, _last_suggestion(site)]


def _last_suggestion(site: ZonedParcel) -> str:
    """Offers the TIF question only where it can be answered, and without calling a service."""
    layer = next((each for each in site.atlas.layers if each.name == TIDS), None)
    held = site.atlas.frame(TIDS)
    is_in_one = held is not None and bool(held.intersects(site.parcel.geometry).any())
    can_tell = is_in_one or (layer is not None and not layer.local)
    return "Is this in a TIF district?" if can_tell else "How tall can a fence be here?"


SUGGESTED = {
    None: [
        "Can I salvage 420 acres?",
        "What is the acreage limit for salvage?",
        "Is 36 CFR 220 still in force?",
        "How long can an EA be?",
    ],
    "fires": [
        "What does this fire overlap?",
        "Can I salvage 420 acres here?",
        "Can we replant 1,000 acres here?",
        "Can we close this area?",
    ],
    "sectors": [
        "Can I salvage 420 acres here?",
        "What does this sector overlap?",
        "Can we replant this sector?",
    ],
    "units": [
        "Can I salvage this unit?",
        "What does this unit overlap?",
        "Draft the Purpose and Need",
    ],
    "damage_points": [
        "What review does repairing this trail need?",
        "Can we close this trail?",
        "What if we rebuild this trail instead?",
    ],
}


def for_a_forest_site(feature: Feature | None, atlas: Atlas) -> list[str]:
    return list(SUGGESTED.get(feature.layer if feature else None, SUGGESTED[None]))


SUGGESTIONS = {"zoning": for_a_parcel, "nepa": for_a_forest_site}
