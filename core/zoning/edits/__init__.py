"""The edits that a message makes to a proposal."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...law.embedding import Embedder
from ...reader.changes import Changes, as_label, surest
from ...reader.reading import Figure
from ...sheet import facts_of, slot_name
from ..dimensions.outbuildings import OUTBUILDINGS, SIZED
from ..plan import ACCESSORY_DWELLING
from ..proposal import Proposal
from .fittings import FITTING_FIGURES, edit_fittings
from .uses import USE_FIGURES, UseMention, edit_uses

# Where each label of data/reader/zoning.toml goes. The sizes of a use are in `uses`.
FIELDS = {
    **{name: f"site.{name}" for name in ("lot_area", "lot_width", "lot_depth")},
    **{
        name: f"building.{name}"
        for name in (
            "height",
            "stories",
            "footprint",
            "facade_length",
            "deck_height",
            "open_space",
            "roof_open_space",
        )
    },
    **{f"{side}_setback": f"building.setbacks.{side}" for side in ("front", "side_street", "rear")},
    **{f"existing_{name}": f"existing.{name}" for name in ("floor_area", "footprint", "height")},
    **{name: f"existing.{name}" for name in ("year_built", "vacant_months")},
    **{name: name for name in ("parking_spaces", "bike_long", "bike_short")},
    **{
        name: f"credits.{name}"
        for name in ("on_street", "off_site", "shared", "public_lot", "shortfall", "motorcycle")
    },
    "building_area": "building.floor_area",
    "existing_parking": "existing.parking_spaces",
    "credit_distance": "credits.distance",
}
PAIRS = {"neighbor_setback": "site.neighbor_setbacks", "side_setback": "building.setbacks.side"}
OF_THE_PLAN = ("work", "building", "parking_spaces", "bike_long", "bike_short", "signs", "fences")
OF_THE_SITE = (
    "existing",
    "nearby",
    "answers",
    *(
        f"site.{name}"
        for name in ("lot_area", "lot_width", "lot_depth", "corner", "neighbor_setbacks")
    ),
)
WHOLE_PLAN = 3  # figures; a question with so many, and its own site, is a plan of its own
FEW_WORDS = 12
FLAGS = {
    "corner": "site.corner",
    "near_residential": "site.near_residential",
    "transit": "credits.transit",
}
HOLDS = {"stated": True, "added": True, "nearby": True, "denied": False}
KINDS = {
    **{kind: kind for kind in (*OUTBUILDINGS, "adu_attached", "adu_detached", "adu_internal")},
    "commercial_building": "commercial",
    "industrial_building": "industrial",
}


@dataclass(frozen=True)
class Background:
    """What the conversation adds to a message."""

    is_question: bool  # the message asks something of its own
    needs_a_use: bool  # and it cannot be answered without one
    names_a_site: bool
    follows_a_detour: bool  # the last message was a question of law
    waiting: Sequence[str]  # the facts last asked for
    shown: Sequence[str]  # the fields that the last answer rested on
    mapped_area: float | None
    about_the_lot: bool  # the question is one of dimensions, or a site report


def edit_proposal(
    changes: Changes[Proposal], background: Background, embedder: Embedder | None
) -> UseMention | None:
    """Returns a use that was named but is like none in the ordinance."""
    own, leaning = changes.figures(background.waiting)
    figures = [*own, *changes.placed(leaning, _likely_labels(changes.plan, background))]
    _start_afresh(changes, background, figures)
    kind = changes.plan.building.kind
    owners = changes.reading.meant("use", *SIZED)
    figures = [
        as_label(f, "footprint")
        if f.label == "floor_area"
        and (min(owners, key=f.gap_to).label if owners else kind) in SIZED
        else f
        for f in figures
    ]
    is_fresh = background.is_question and background.names_a_site
    unlisted = edit_uses(
        changes, figures, embedder, background.is_question, is_fresh, background.needs_a_use
    )
    _edit_kind(changes, background)
    _edit_lot(changes, [f for f in figures if f.label.startswith("lot_")], background.mapped_area)
    _edit_figures(changes, [f for f in figures if not f.label.startswith("lot_")])
    for label, field in FLAGS.items():
        if found := surest(changes.reading.named(label), HOLDS):
            changes.put(field, HOLDS[found[0].role], found[0], chance=found[1])
    edit_fittings(changes, figures, background.is_question, background.shown)
    _edit_work(changes, background, figures)
    asked = next(iter(background.waiting), "").removesuffix("_lot")
    field = asked if asked.startswith("answers.") else FLAGS.get(asked, "")
    if field and changes.reading.asks("yes", "no") and not changes.reading.named(asked):
        chance = changes.reading.chance_of("yes", "no")
        changes.put(field, changes.reading.asks("yes"), chance=chance)
    return unlisted


def _likely_labels(plan: Proposal, background: Background) -> dict[str, float | None]:
    """What "make it 4,000" may be: a fact just asked for, or else one that the answer rested on."""
    labels = {field: label for label, field in FIELDS.items()}
    labels |= {f"uses.{label}": label for label in USE_FIGURES}
    labels |= {f"{rows}.{name}": label for label, (rows, name) in FITTING_FIGURES.items()}
    held = facts_of(plan) | ({"site.lot_area": plan.site.area} if plan.site.area else {})
    shown = {*background.shown, *(["site.lot_area"] if background.about_the_lot else [])}
    likely: dict[str, float | None] = dict.fromkeys(
        set(background.waiting[:1]) & {*labels.values()}
    )
    for only_shown in (True, False):
        for path, value in held.items():
            label = labels.get(slot_name(path))
            if label and isinstance(value, int | float) and (path in shown or not only_shown):
                likely.setdefault(label, value)
        if likely:
            return likely
    return {"lot_area" if background.about_the_lot else "floor_area": None}


def _edit_lot(changes: Changes[Proposal], figures: list[Figure], mapped: float | None) -> None:
    for figure in figures:
        if (sides := figure.quantity.sides) and figure.change in ("set", "part"):
            changes.put("site.lot_width", float(sides[0]), figure)
            changes.put("site.lot_depth", float(sides[1]))
            changes.put("site.lot_area", None)
    figures = [figure for figure in figures if figure not in changes.used]
    for side in ("lot_width", "lot_depth"):
        changes.reckon(FIELDS[side], [each for each in figures if each.label == side])
    site, areas = changes.plan.site, [each for each in figures if each.label == "lot_area"]
    if areas:
        counts = changes.reading.measuring("count")
        changes.reckon("site.lot_area", areas, base=site.area or mapped, times=counts)
    elif figures and site.lot_width and site.lot_depth:
        changes.put("site.lot_area", None)


def _edit_figures(changes: Changes[Proposal], figures: list[Figure]) -> None:
    for label in dict.fromkeys(figure.label for figure in figures):
        given = [figure for figure in figures if figure.label == label]
        if label in FIELDS:
            changes.reckon(FIELDS[label], given, times=changes.reading.measuring("count"))
        elif label in PAIRS:
            sizes = [changes.size(figure) for figure in given[:2]]
            changes.put(PAIRS[label], sizes * 2 if given[0].change == "each" else sizes, *given[:2])
        elif label == "nearby_distance":
            _edit_distances(changes, given)


def _edit_distances(changes: Changes[Proposal], figures: list[Figure]) -> None:
    """Each distance is to the neighbor named nearest to it, or else to the last on the sheet."""
    rows = range(len(changes.plan.nearby))
    places = {changes.words_of(f"nearby.{place}.use"): place for place in rows}
    names = [name for name in changes.reading.named("use") if name.text in places]
    for figure in figures if rows else ():
        name = min(names, key=figure.gap_to, default=None)
        changes.reckon(f"nearby.{places[name.text] if name else rows[-1]}.distance", [figure])
        names = [each for each in names if each is not name] or names


def _start_afresh(
    changes: Changes[Proposal], background: Background, figures: list[Figure]
) -> None:
    """A question that brings its own site, and its own use or figures, leaves the old plan."""
    named = changes.reading.meant("use", *KINDS, "thing")
    is_its_own = len(figures) >= WHOLE_PLAN or any(name.role == "stated" for name in named)
    if not (background.is_question and background.names_a_site and is_its_own):
        return
    held = facts_of(changes.plan)
    is_a_new_lot = not changes.plan.site.feature and len(figures) >= WHOLE_PLAN
    lot = [
        part
        for part in OF_THE_SITE
        if is_a_new_lot or not (part.startswith("site.") or changes.plan.site.feature)
    ]
    for part in (*OF_THE_PLAN, *lot):
        if any(f"{path}.".startswith(f"{part}.") for path in held):
            changes.put(part, None)


def _edit_work(changes: Changes[Proposal], background: Background, figures: list[Figure]) -> None:
    """The kind of work is taken only from a message that is about a building, or says only that."""
    reading = changes.reading
    work = max(changes.labels.optional, key=reading.chance_of)
    has_a_past = any(name.role == "former" for name in reading.named("use"))
    built = [f for f in figures if FIELDS.get(f.label, "").startswith(("building.", "existing."))]
    is_bare = not (background.is_question or reading.figures or reading.names)
    is_a_change = changes.plan.work and not background.is_question and not is_bare
    is_told = has_a_past or len(built) > 1 or (is_bare and len(reading.text.split()) <= FEW_WORDS)
    is_fitting = changes.plan.signs or changes.plan.fences
    # The rules tell an outbuilding by its kind, so "accessory" alone must not hide a building.
    is_safe = is_fitting and not built if work == "accessory" else is_told
    if reading.asks(work) and is_safe and not is_a_change:
        changes.put("work", work.removesuffix("_work"), chance=reading.chance_of(work))


def _edit_kind(changes: Changes[Proposal], background: Background) -> None:
    """A garage stays the subject until a use, the lot itself or another site is asked about."""
    reading, plan = changes.reading, changes.plan
    is_adu = any(row.use == ACCESSORY_DWELLING for row in plan.uses)
    named = [name for name in reading.meant(*KINDS) if is_adu or not name.label.startswith("adu")]
    if is_adu and (reading.meant("use") or any(name.label.startswith("adu") for name in named)):
        named = [name for name in named if name.label.startswith("adu")]  # "a flat over the garage"
    turns_away = background.is_question and (reading.meant("here") or background.names_a_site)
    is_of_the_lot = background.is_question and background.about_the_lot
    is_of_the_lot &= bool(reading.meant("here")) or background.follows_a_detour
    if is_adu and is_of_the_lot and not named and not reading.meant("use"):
        changes.put("uses", [])
        changes.put("building.kind", None)
    elif named:
        name = max(named, key=lambda each: each.chance)
        if KINDS[name.label] != plan.building.kind and plan.building.kind in OUTBUILDINGS:
            changes.put("building.footprint", None)
        changes.put("building.kind", KINDS[name.label], name)
    elif plan.building.kind and (reading.meant("use") or turns_away):
        if plan.building.kind in OUTBUILDINGS:
            changes.put("building.footprint", None)
        if not (is_adu and plan.building.kind.startswith("adu")):
            changes.put("building.kind", None)
