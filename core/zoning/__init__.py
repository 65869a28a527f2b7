"""Milwaukee's zoning ordinance, Chapter 295, as rules.

    districts.District.parse(text) -> District | None
    uses.all_uses() -> tuple[Use, ...]          # id, name, group, definition
    uses.use_named(id) -> Use                   # InputError if there is none
    uses.use_status(use, district) -> "permitted" | "limited" | "special" | "prohibited" | None
    uses.uses_in(district) -> dict[status, list[Use]]
    permission.check_use(use, district, library) -> Finding
    parking.calculate_parking(ParkingRequest, district, library) -> Finding
    dimensions.look_up_dimension(DimensionRequest, district, library) -> Finding
    density.most_dwelling_units(district, lot_area) -> int | None

A `use` is a `Use` or its id. The request models are in `requests`.
"""
