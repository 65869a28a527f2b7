"""Which uses a message proposes, and which size belongs to which."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...law.embedding import Embedder
from ...reader.changes import GUESS, Changes, surest
from ...reader.labels import OLD, STATED
from ...reader.reading import Figure, Name
from ...sheet import SURE
from ..plan import ACCESSORY_DWELLING
from ..proposal import MOST_ROWS, Proposal, Use
from ..uses.likeness import HEAD_NOUN, Match, match_use
from ..uses.names import DRIVE_THROUGH, find_listed, is_dwelling, modifiers_near, narrowed, units_in

AREAS = ("floor_area", "storage_area", "office_area", "retail_area")
COUNTS = ("units", "seats", "beds", "rooms", "classrooms", "screens", "car_spaces")
USE_FIGURES = (*AREAS, *COUNTS, "people", "practitioners", "barrels")
APARTMENTS = "multi-family-dwelling"
HOUSES = ("single-family-dwelling", "two-family-dwelling")
COUNTED_BY_NAME = (*HOUSES, ACCESSORY_DWELLING)
HOLDS = {"stated": True, "added": True, "denied": False}
TOO_MANY = (
    f"A plan holds at most {MOST_ROWS} uses, so the rest were left out. Ask about them apart."
)
LEADS_BY = 14  # characters; a size this close before a use is that use's: "3,000 sq ft of retail"


@dataclass(frozen=True)
class UseMention:
    name: Name
    match: Match

    @property
    def is_vague(self) -> bool:
        return self.match.is_general or not self.match.is_listed or len(self.match.choices) != 1

    def is_like(self, choices: Sequence[str]) -> bool:
        """Whether it may be the same use, whatever a drive-through or a count has made of it."""
        plain = narrowed(tuple(choices), {"drive_through": False}, {})
        return not {*choices, *plain}.isdisjoint(self.match.choices)


def edit_uses(
    changes: Changes[Proposal],
    figures: list[Figure],
    embedder: Embedder | None,
    is_question: bool,
    is_fresh: bool,
    needs_a_use: bool,
) -> UseMention | None:
    """`is_fresh` marks a question that brings its own site, and so may be a plan of its own."""
    reading, sizes = changes.reading, [each for each in figures if each.label in USE_FIGURES]
    names = changes.without_strays(reading.named("use"))
    if needs_a_use and not names and not changes.plan.named_uses:
        names = [name for name in reading.faint_names if name.label == "use"]
    listed = find_listed(reading.text) if names else []
    mentions = [UseMention(n, match_use(reading.text, n, listed, embedder)) for n in names]
    if reading.meant("adu_detached", "adu_attached", "adu_internal"):
        mentions = [_as_a_second_home(each) for each in mentions]
    if not reading.asks("parking", "bicycle"):  # which is counted for a house as well
        mentions = _with_hosts(mentions)
    mentions = _without_the_old_use(changes, _without_hollow_nouns(changes, mentions, sizes))
    meant = _distinct([each for each in mentions if each.name.is_meant], sizes)
    for each in mentions:
        is_covered = each.match.is_general or any(each.is_like(m.match.choices) for m in meant)
        if each.name.is_meant and each not in meant and not is_covered:
            changes.strays.append(each.name)
            changes.doubts.append(GUESS)
    if not meant and mentions and is_question and not changes.plan.named_uses:
        meant = _likeliest_meant(mentions)
    unlisted = next((each for each in meant if not each.match.choices), None)
    meant = [each for each in meant if each.match.choices]
    if unlisted and not meant and is_question:
        changes.put("uses", [])
    _note_others(changes, [each for each in mentions if not each.name.is_meant])
    dropped = [each for each in mentions if each.name.role == "denied"]
    rows = _edit_rows(changes, meant, dropped, is_question, is_fresh and bool(sizes))
    _edit_sizes(changes, sizes, rows, is_question)
    for place in range(len(changes.plan.uses)):
        _narrow(changes, place, rows.get(place))
    return unlisted if not meant else None


def _as_a_second_home(mention: UseMention) -> UseMention:
    """A "rental" or an "apartment" over the garage is an accessory dwelling."""
    is_loose = mention.is_vague or mention.match.choices == (APARTMENTS,)
    is_house = {*mention.match.choices} & {*HOUSES}
    if mention.name.is_meant and is_loose and not is_house:
        return replace(mention, match=Match((ACCESSORY_DWELLING,), HEAD_NOUN))
    return mention


def _with_hosts(mentions: list[UseMention]) -> list[UseMention]:
    """A house named beside another use is where that use would go, and no second use."""
    houses = [m for m in mentions if m.match.choices and set(m.match.choices) <= set(HOUSES)]
    others = [m for m in mentions if m not in houses and m.name.is_meant and m.match.choices]
    if all(other.match.is_general for other in others):
        return mentions
    hosts = [m for m in houses if m.name.role == STATED]
    former = {STATED: 0.1, "former": 0.9}
    return [
        replace(m, name=replace(m.name, role="former", roles=former)) if m in hosts else m
        for m in mentions
    ]


def _without_hollow_nouns(
    changes: Changes[Proposal], mentions: list[UseMention], sizes: list[Figure]
) -> list[UseMention]:
    """A count of dwellings says more about the noun that it leads than a weak likeness does."""
    counts = [size for size in sizes if size.label == "units"]
    hollow = [
        each
        for each in mentions
        if not each.match.is_listed and each.match.chance < SURE
        if any(0 <= each.name.start - count.end <= 1 for count in counts)
    ]
    changes.strays += [each.name for each in hollow]
    return [each for each in mentions if each not in hollow]


def _without_the_old_use(
    changes: Changes[Proposal], mentions: list[UseMention]
) -> list[UseMention]:
    """A use named as the former one is not also proposed, when another takes its place."""
    former = [each for each in mentions if each.name.role == "former"]
    meant = [each for each in mentions if each.name.is_meant and not each.match.is_general]
    old = [each for each in meant if any(each.is_like(f.match.choices) for f in former)]
    if not old or len(old) == len(meant):
        return mentions
    changes.doubts.append(GUESS)
    return [each for each in mentions if each not in old]


def _distinct(mentions: list[UseMention], sizes: list[Figure]) -> list[UseMention]:
    """Each use once. "Our shop" beside "truck repair" is the same use, unless it has a size."""
    kept: list[UseMention] = []
    for mention in sorted(
        mentions, key=lambda each: (each.is_vague, -each.match.chance, each.match.is_general)
    ):
        if any(
            mention.is_like(each.match.choices) or each.is_like(mention.match.choices)
            for each in kept
        ):
            continue
        has_size = len(sizes) > 1 and any(size.gap_to(mention.name) <= LEADS_BY for size in sizes)
        is_office = (
            mention.match.is_general and any(map(is_dwelling, kept[0].match.choices))
            if kept
            else False
        )
        if (
            not kept
            or not mention.is_vague
            or has_size
            or is_office
            or mention.name.role == "added"
        ):
            kept.append(mention)
    return sorted(kept, key=lambda each: each.name.start)


def _likeliest_meant(mentions: list[UseMention]) -> list[UseMention]:
    """A question about a use must be about one of those named, even if each seemed otherwise."""
    best = max(mentions, key=lambda each: each.name.roles[STATED])
    is_possible = best.name.role != "denied" and best.name.roles[STATED] > 0.02
    return [replace(best, name=replace(best.name, role=STATED))] if is_possible else []


def _note_others(changes: Changes[Proposal], others: list[UseMention]) -> None:
    for mention in others:
        changes.doubts.append(1 - mention.name.roles[STATED])
        plan, role = changes.plan, mention.name.role
        held = (
            {row.use for row in plan.existing.uses}
            if role == "former"
            else {row.use for row in plan.nearby}
        )
        if role in ("former", "nearby") and mention.match.choices and not mention.is_like([*held]):
            field = "existing.uses" if role == "former" else "nearby"
            units = units_in(mention.name.text) if role == "former" else None
            row = {"use": mention.match.choices[0]} | ({"units": units} if units else {})
            changes.put(field, row, mention.name, op="add")


def _edit_rows(
    changes: Changes[Proposal],
    meant: list[UseMention],
    dropped: list[UseMention],
    is_question: bool,
    is_whole: bool,
) -> dict[int, UseMention]:
    """Returns the place on the sheet of each use that the message proposes."""
    rows = changes.plan.uses
    gone = {n: d for n, row in enumerate(rows) for d in dropped if d.is_like(row.choices)}
    gone = {n: d for n, d in gone.items() if not any(m.is_like(rows[n].choices) for m in meant)}
    places = {n: m for n, row in enumerate(rows) for m in meant if m.is_like(row.choices)}
    new = [mention for mention in meant if mention not in places.values()]
    joins = any(mention.name.role == "added" for mention in meant)
    starts_over = is_whole or (new and is_question and not (places or gone))
    if meant and changes.plan.named_uses and starts_over and not joins:
        changes.put("uses", [])
        changes.put("credits", {})
        gone, places, new = {}, {}, meant
    free = [n for n, row in enumerate(changes.plan.uses) if n in gone or not row.use]
    for mention in new:
        is_home = is_dwelling(mention.match.choices[0])
        others = [n for n in range(len(changes.plan.uses)) if n not in places]
        alike = [n for n in others if is_dwelling(changes.plan.uses[n].use) == is_home]
        swapped = [] if joins or len(places) else alike or others
        place = next(iter(free or swapped[-1:]), len(changes.plan.uses))
        changes.doubts += [GUESS] if not free and swapped and len(others) > 1 else []
        if place >= MOST_ROWS:
            changes.problems.append(TOO_MANY)
            break
        _replace_row(changes, place, mention)
        free, places[place] = free[1:], mention
    for place, mention in places.items():
        if not mention.is_vague or mention in new:
            _name_row(changes, place, mention)
    for place in sorted(gone.keys() - places.keys(), reverse=True):
        changes.drop(f"uses.{place}", gone[place].name)
        places = {n - (n > place): mention for n, mention in places.items()}
    changes.used += [mention.name for mention in gone.values()]
    return places


def _replace_row(changes: Changes[Proposal], place: int, mention: UseMention) -> None:
    """Another use in the same space keeps its size, where that size means anything for it."""
    if place == len(changes.plan.uses):
        changes.put("uses", {}, op="add")
        return
    row, use = changes.plan.uses[place], mention.match.choices[0]
    kept = {"use", "floor_area", "seats", "beds", "rooms"} if row.use else set(Use.model_fields)
    kept |= {"units"} if is_dwelling(use) and use not in COUNTED_BY_NAME else set()
    for name in sorted(row.model_dump(exclude_defaults=True).keys() - kept):
        changes.put(f"uses.{place}.{name}", None)


def _name_row(changes: Changes[Proposal], place: int, mention: UseMention) -> None:
    use, *others = mention.match.choices
    if use in COUNTED_BY_NAME:
        changes.put(f"uses.{place}.units", None)
    elif units := units_in(mention.name.text):
        count = changes.reading.measuring("count")
        changes.put(
            f"uses.{place}.units",
            units * int(count[0].quantity.value if count else 1),
            mention.name,
            *count[:1],
        )
    changes.put(f"uses.{place}.use", use, mention.name, chance=mention.match.chance)
    changes.put(f"uses.{place}.could_be", others)


def _edit_sizes(
    changes: Changes[Proposal], sizes: list[Figure], rows: dict[int, UseMention], is_question: bool
) -> None:
    uses = changes.plan.uses
    units = next((size for size in sizes if size.label == "units"), None)
    has_homes = any(is_dwelling(row.use) or row.use == "live-work-unit" for row in uses)
    if units and not has_homes and (not rows or len(sizes) > 1):
        # "Twelve units" names the use, where nothing else does.
        if not rows and (is_question or units.change == "set"):
            changes.put("uses", [])
        changes.put("uses", {}, op="add")
        changes.put(f"uses.{len(changes.plan.uses) - 1}.use", APARTMENTS, units)
    elif sizes and not uses:
        changes.put("uses", {}, op="add")
    owned: dict[tuple[int, str], list[Figure]] = defaultdict(list)
    for size in sorted(
        sizes, key=lambda each: min((_gap(each, m) for m in rows.values()), default=0)
    ):
        owned[
            _owner(changes, size, rows, {n for n, label in owned if label == size.label}),
            size.label,
        ].append(size)
    counts = changes.reading.measuring("count")
    for (place, label), given in owned.items():
        times = counts or (changes.reading.measuring("stories") if label in AREAS else [])
        given.sort(key=lambda each: each.start)
        changes.reckon(f"uses.{place}.{label}", given, times=times)


def _owner(
    changes: Changes[Proposal], size: Figure, rows: dict[int, UseMention], taken: set[int]
) -> int:
    """The place of the use that a size belongs to."""
    uses = changes.plan.uses
    places = [n for n, row in enumerate(uses) if is_dwelling(row.use) == (size.label == "units")]
    places = places or list(range(len(uses)))
    olds = {float(old.quantity.value) for old in changes.reading.measuring(OLD)}
    if replaced := [n for n in places if getattr(uses[n], size.label) in olds]:
        return replaced[0]
    if named := [n for n in places if n in rows]:
        untaken = [n for n in named if n not in taken] if size.change == "set" else []
        return min(untaken or named, key=lambda n: _gap(size, rows[n]))
    holding = [n for n in places if getattr(uses[n], size.label)] or places
    changes.doubts += [GUESS] if len(holding) > 1 else []
    return holding[0]


def _gap(size: Figure, mention: UseMention) -> float:
    gap = size.gap_to(mention.name)
    return gap / 4 if size.start < mention.name.start and gap <= LEADS_BY else gap


def _narrow(changes: Changes[Proposal], place: int, mention: UseMention | None) -> None:
    """Applies a drive-through, a count of dentists and the like, which can make it another use."""
    reading, path = changes.reading, f"uses.{place}"
    rows = changes.plan.uses
    is_home = is_dwelling(rows[place].use)
    modifiers = dict.fromkeys(modifiers_near(reading.text, mention.name) if mention else (), True)
    read: list[Name] = []
    for label in ("drive_through", "at_home", "heavy"):
        found = surest(reading.named(label), HOLDS)
        if found and not is_home and rows[place].use != DRIVE_THROUGH:
            modifiers[label], read = HOLDS[found[0].role], [*read, found[0]]
            if label != "heavy":
                changes.put(f"{path}.{label}", modifiers[label], found[0], chance=found[1])
    for label in ("elderly", "public") if is_home else ():
        if found := surest(reading.named(label), HOLDS):
            if HOLDS[found[0].role]:
                changes.put(f"{path}.housing", label, found[0], chance=found[1])
            elif changes.plan.uses[place].housing == label:
                changes.drop(f"{path}.housing", found[0])
    row = changes.plan.uses[place]
    held = {name: True for name in ("drive_through", "at_home") if getattr(row, name)}
    choices = narrowed(row.choices, held | modifiers, row.model_dump())
    if choices != row.choices:
        chance = mention.match.chance if mention else 1
        changes.put(
            f"{path}.use", choices[0], *([mention.name] if mention else []), *read, chance=chance
        )
        changes.put(f"{path}.could_be", list(choices[1:]))
