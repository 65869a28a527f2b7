"""The vocabulary of addresses."""

import re
from collections.abc import Iterable


def _words(text: str) -> list[str]:
    return [word.replace("_", " ") for word in text.split()]


def either(words: Iterable[str]) -> str:
    """A pattern for any of the words, the longest first."""
    ordered = sorted(words, key=lambda word: (-len(word), word))
    return f"(?:{'|'.join(re.escape(word) for word in ordered)})"


DIRECTIONS = {
    spelling: word[0] for word in _words("NORTH SOUTH EAST WEST") for spelling in (word, word[0])
} | {"NO": "N", "SO": "S"}
# The City's two-letter types, and how else they are written.
STREET_TYPES = {
    spelling: forms.split()[0]
    for forms in (
        *("ST STREET STR", "AV AVE AVENUE", "PL PLACE", "DR DRIVE", "RD ROAD", "CT COURT"),
        *("BL BLVD BOULEVARD", "PK PKWY PKY PARKWAY", "LA LN LANE", "CR CIR CIRCLE"),
        *("TR TER TERR TERRACE", "WA WAY"),
    )
    for spelling in forms.split()
}
# Types that are also things people ask about: a food court, a drive-through lane.
EVERYDAY_TYPES = frozenset(_words("PLACE DRIVE COURT LANE CIRCLE TERRACE WAY"))
UNIT_WORDS = _words("APT APARTMENT UNIT SUITE STE ROOM RM FLOOR FL")

_FIRST_TO_NINETEENTH = _words(
    """FIRST SECOND THIRD FOURTH FIFTH SIXTH SEVENTH EIGHTH NINTH TENTH ELEVENTH TWELFTH
    THIRTEENTH FOURTEENTH FIFTEENTH SIXTEENTH SEVENTEENTH EIGHTEENTH NINETEENTH"""
)
_TWENTY_TO_NINETY = _words("TWENTY THIRTY FORTY FIFTY SIXTY SEVENTY EIGHTY NINETY")
TENS = {word: 10 * count for count, word in enumerate(_TWENTY_TO_NINETY, 2)}
ORDINALS = {word: count for count, word in enumerate(_FIRST_TO_NINETEENTH, 1)} | {
    f"{word[:-1]}IETH": count for word, count in TENS.items()
}
NICKNAMES = {
    "ST": "SAINT",
    "MT": "MOUNT",
    "KK": "KINNICKINNIC",
    "MLK": "MARTINKING",
    "REVEREND": "REV",
    **dict.fromkeys(_words("LUTHER JR JUNIOR DOCTOR HISTORIC"), ""),
}
# First words that are rarely a street's whole name.
NAME_OPENERS = frozenset(
    _words(
        """ST SAINT MT MOUNT VAN MC FOND DU OLD WORLD NEW PORT GREEN GOOD SILVER BROWN FOREST
        BLUE COLD COUNTY JAMES MARTIN LUTHER CESAR HISTORIC"""
    )
)
# Words that follow a number in a question but are in no street's name.
NOT_NAMES = frozenset(
    _words(
        """A AN THE AND OR BUT OF ON IN AT TO FOR FROM BY WITH NEAR OFF IS ARE WAS BE IT ITS I IF
        MY OUR THIS THAT WHAT WHICH HOW CAN COULD DO DOES NEED NEEDS HAVE HAS ZONED ZONING PER
        SQ SF SQFT SQUARE FT FOOT FEET INCH INCHES MILE MILES ACRE ACRES PERCENT MORE
        STORY STORIES FLOOR FLOORS UNIT UNITS APT APARTMENT APARTMENTS SUITE STE BEDROOM BEDROOMS
        BED BEDS ROOM ROOMS SEAT SEATS SPACE SPACES STALL STALLS SPOTS CAR CARS PARKING BIKE
        PEOPLE PERSON EMPLOYEES STUDENTS CHILDREN KIDS HOMES HOUSES DWELLING FAMILY LOT LOTS
        DAYS YEARS BLOCKS OFF-STREET ON-STREET SIDE FACING WIDE WINDOWS WOULD SHOULD"""
    )
)
# The rest of Milwaukee County, its neighbours, and cities people are likely to name.
OTHER_PLACES = frozenset(
    _words(
        """BAYSIDE BROWN_DEER CUDAHY FOX_POINT FRANKLIN GLENDALE GREENDALE GREENFIELD
        HALES_CORNERS OAK_CREEK RIVER_HILLS ST_FRANCIS SAINT_FRANCIS SHOREWOOD SOUTH_MILWAUKEE
        WAUWATOSA TOSA WEST_ALLIS WEST_MILWAUKEE WHITEFISH_BAY BROOKFIELD BUTLER ELM_GROVE
        GERMANTOWN MENOMONEE_FALLS MEQUON MUSKEGO NEW_BERLIN PEWAUKEE WAUKESHA RACINE KENOSHA
        MADISON GREEN_BAY APPLETON OSHKOSH SHEBOYGAN JANESVILLE EAU_CLAIRE LA_CROSSE CHICAGO
        MINNEAPOLIS DETROIT NEW_YORK BOSTON SEATTLE PORTLAND DENVER LOS_ANGELES SAN_FRANCISCO"""
    )
)
STATES = frozenset(
    _words(
        """AL AK AZ AR CA CO CT DC DE FL GA HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV
        NH NJ NM NY NC ND OH OK OR PA RI SC SD TN TX UT VT VA WA WV WY"""
    )
)
