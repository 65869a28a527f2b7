"""What the parking and dimension rules can be asked. Leave out whatever is not known.

A name in a finding's `missing` is the name of the field that would supply it.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

Size = Annotated[float, Field(gt=0, le=1e9, allow_inf_nan=False)]
SizeOrZero = Annotated[float, Field(ge=0, le=1e9, allow_inf_nan=False)]
Count = Annotated[int, Field(gt=0, le=1_000_000)]
CountOrZero = Annotated[int, Field(ge=0, le=1_000_000)]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Occupancy(_Request):
    """One use on the site, and how big it is."""

    use: str = Field(description="The use's id, such as two-family-dwelling")
    floor_area: Size | None = Field(
        default=None,
        description="Gross sq ft. For a theater, the auditorium; for a funeral home, the service "
        "rooms; for outdoor sales, the display area",
    )
    storage_area: SizeOrZero | None = Field(
        default=None, description="Sq ft of floor_area that is storage or utility space"
    )
    units: Count | None = Field(default=None, description="Dwelling or live-work units")
    seats: Count | None = None
    beds: Count | None = None
    rooms: Count | None = Field(default=None, description="Sleeping rooms")
    classrooms: Count | None = None
    screens: Count | None = None
    car_spaces: Count | None = Field(default=None, description="Spaces in a parking structure")
    office_area: SizeOrZero | None = Field(default=None, description="Sq ft of a plant's offices")
    retail_area: SizeOrZero | None = Field(
        default=None, description="Sq ft of a hotel's restaurants, taverns and shops"
    )
    housing: Literal["elderly", "public"] | None = Field(
        default=None,
        description="elderly: a private elderly housing project; public: public housing for "
        "low-income families, or public or federally assisted low-income elderly housing",
    )


class Credits(_Request):
    """The credits the user claims. Only these lower the minimum; the rest are offered."""

    off_site: CountOrZero = Field(default=0, description="Spaces owned or rented nearby")
    on_street: CountOrZero = Field(default=0, description="Curb spaces adjoining the site")
    shared: CountOrZero = Field(default=0, description="Spaces in a shared parking facility")
    public_lot: CountOrZero = Field(default=0, description="Spaces in a public lot nearby")
    shortfall: CountOrZero = Field(default=0, description="Spaces an existing use lawfully lacks")
    motorcycle: CountOrZero = Field(default=0, description="Motorcycle spaces provided")
    transit: bool = Field(default=False, description="Claims the transit-area reduction")


class ParkingRequest(_Request):
    uses: list[Occupancy] = Field(default=[], max_length=30)
    credits: Credits = Credits()
    focus: Literal["car", "bicycle"] = "car"
    transit_eligible: bool | None = Field(
        default=None, description="Whether the site qualifies for the transit-area reduction"
    )
    transit_reason: str = Field(default="", max_length=300, description="One sentence on why")


Measure = Literal[
    "all",
    "setbacks",
    "height",
    "stories",
    "front_setback",
    "side_setback",
    "combined_side_setback",
    "side_street_setback",
    "rear_setback",
    "rear_street_setback",
    "lot_area",
    "lot_width",
    "lot_coverage",
    "lot_area_per_unit",
    "lot_area_per_supportive_unit",
    "lot_area_per_roomer",
    "dwelling_units",
    "floor_area",
    "building_depth",
    "glazing",
    "build_out",
    "multiple_buildings",
    "sidewall_height",
    "separation",
]
Building = Literal[
    "house",
    "duplex",
    "townhouse",
    "apartments",
    "commercial",  # any building that is neither housing nor industrial
    "industrial",
    "institutional",  # a school, hospital or community-serving use; differs only in TL
    "adu",  # kind not stated
    "adu_internal",
    "adu_attached",
    "adu_detached",
    "garage",
    "shed",
    "deck",
    "pergola",
    "pavilion",
]


class DimensionRequest(_Request):
    measure: Measure = "all"
    bound: Literal["min", "max"] | None = Field(
        default=None, description="Left out: the usual one, such as most height or least setback"
    )
    building: Building | None = None
    corner_lot: bool | None = None
    side: Literal["north", "south", "east", "west"] | None = None
    street: Literal["primary", "secondary"] | None = Field(
        default=None, description="The frontage, for glazing and build-out"
    )
    lot_area: Size | None = Field(default=None, description="Sq ft")
    lot_width: Size | None = Field(default=None, description="Feet")
    stories: Count | None = None
    neighbor_setbacks: list[SizeOrZero] = Field(
        default=[], max_length=2, description="Front setbacks in feet of the buildings either side"
    )
    near_residential: bool | None = Field(
        default=None, description="Within 100 feet of residential zoning; matters in IM"
    )
    footprint: Size | None = Field(default=None, description="Sq ft of a proposed garage or shed")
    deck_height: SizeOrZero | None = Field(default=None, description="Feet above grade")
    open_space: SizeOrZero | None = Field(default=None, description="Downtown: surface sq ft")
    roof_open_space: SizeOrZero | None = Field(default=None, description="Downtown: rooftop sq ft")
    atrium_volume: SizeOrZero | None = Field(default=None, description="Downtown: cubic feet")
