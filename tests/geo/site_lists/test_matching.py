import random

import pytest
import shapely

from core.errors import InputError
from core.exports.spreadsheets import to_csv
from core.geo.site_lists.matching import MatchKind, match_sites
from core.geo.site_lists.site_list import read_site_list
from tests.bench.addresses import retyped

WATER, OTHER = "3920658000", "3920231100"


def matched(atlas, headings, rows, progress=None):
    return match_sites(read_site_list(to_csv(headings, rows), "sites.csv"), atlas, progress)


@pytest.mark.parametrize(
    ("row", "outcome", "key", "note"),
    [
        (["", "500 north water street"], MatchKind.BY_ADDRESS, WATER, ""),
        (["", "500 N Watre St"], MatchKind.BY_ADDRESS, WATER, "Read as 500 N WATER ST."),
        (["", "119 N Water St"], MatchKind.BY_ADDRESS, OTHER, "listed as 125 N WATER ST"),
        (
            ["", "５００ N Water St\0", "City of Milwaukee", "Wis.", "53202-1234"],
            MatchKind.BY_ADDRESS,
            WATER,
            "",
        ),
        (["392-0658-000", "n/a"], MatchKind.BY_TAX_KEY, WATER, ""),
        (["3920658000.0", ""], MatchKind.BY_TAX_KEY, WATER, ""),
        (["3.920.658.000", ""], MatchKind.BY_TAX_KEY, WATER, ""),
        (["3.920658000E+09", ""], MatchKind.BY_TAX_KEY, WATER, ""),
        (["3.92066E+09", ""], MatchKind.NOT_AN_ADDRESS, None, "rounded"),
        (["10001000", ""], MatchKind.BY_TAX_KEY, "0010001000", "Read as 0010001000."),
        (["", WATER], MatchKind.BY_TAX_KEY, WATER, ""),
        ([WATER, "500 N Water St"], MatchKind.BY_BOTH, WATER, ""),
        ([WATER, "The old bank"], MatchKind.BY_TAX_KEY, WATER, "The address was not used"),
        (["3.92E+09", "500 N Water St"], MatchKind.BY_ADDRESS, WATER, "rounded it to 3.92E+09"),
        ([OTHER, "500 N Water St"], MatchKind.CONFLICT, None, f"125 N WATER ST ({OTHER}), but"),
        (["9999999999", ""], MatchKind.NOT_FOUND, None, "No parcel with tax key 9999999999"),
        (["", "123 N Water St"], MatchKind.NOT_FOUND, None, "125 N WATER ST"),
        (["", "500 N Water St, Springfield"], MatchKind.AMBIGUOUS, None, "Did you mean 500 N"),
        (["", "Water and Clybourn"], MatchKind.NOT_AN_ADDRESS, None, "house number"),
        (["", "9601 N Wasaukee Rd"], MatchKind.NOT_MAPPED, None, "parcel map lacks it"),
        (["", "500 S 44th St"], MatchKind.NOT_MAPPED, None, "no map places it"),
        (["", "500 N Water St", "West Milwaukee"], MatchKind.OUTSIDE, None, "West Milwaukee is"),
        (["", "500 N Water St", "Milwaukie", "OR"], MatchKind.OUTSIDE, None, "Milwaukie, OR is"),
        (["", "500 N Water St", "", "", "53703"], MatchKind.OUTSIDE, None, "ZIP code 53703"),
        ([WATER, "500 N Water St, Madison"], MatchKind.OUTSIDE, None, "outside the City"),
        (["", " ", "Milwaukee"], MatchKind.BLANK, None, "no address"),
    ],
)
def test_a_row_is_matched_or_says_why_not(pack, row, outcome, key, note):
    plain = [WATER, "500 N Water St", "Milwaukee", "WI", "53202"]
    headings = ["Tax key", "Address", "City", "State", "Zip"]
    _, match = matched(pack["zoning"], headings, [plain, row])
    assert (match.outcome, match.tax_key) == (outcome, key)
    assert note in match.note if note else not match.note


def test_a_split_address_is_put_together(pack):
    rows = [["500.0", "N", "WATER", "ST"], ["125", "North", "Water", ""]]
    matches = matched(pack["zoning"], ["Number", "Dir", "Street", "Type"], rows)
    assert [match.tax_key for match in matches] == [WATER, OTHER]


def test_a_condominium_unit_agrees_with_its_building(pack):
    parcels = pack["zoning"].frame("parcels")
    units = parcels[parcels["stack"] > 20].dropna(subset="name").groupby("site").tail(1).head(5)
    matches = matched(pack["zoning"], ["Tax key", "Address"], units[["id", "name"]].to_numpy())
    assert [(it.outcome, it.tax_key) for it in matches] == [
        (MatchKind.BY_BOTH, k) for k in units["id"]
    ]


def test_a_list_finds_the_parcels_that_single_look_ups_do(pack):
    atlas, chance, shares = pack["zoning"], random.Random(2), []
    index = atlas.frame("addresses").sample(1200, random_state=2).fillna("")
    typed = [retyped(row, chance) for row in index.to_dict("records")]
    rows = [[text] for text in typed]
    matches = matched(atlas, ["Address"], rows, lambda share, stage: shares.append(share))
    mapped = set(atlas.frame("parcels")["id"])
    alone = [atlas.geocode(text).parcel for text in typed]
    assert [it.tax_key for it in matches] == [
        it.id if it and it.id in mapped else None for it in alone
    ]
    assert sum(bool(match.tax_key) for match in matches) > 900
    assert shares == [0, 500 / 1200, 1000 / 1200, 1]


def test_no_service_is_asked(shelve, online, server, atlas_of):
    lot = shapely.box(-87.909, 43.036, -87.908, 43.037)
    shelve("parcels", [lot], {"TAXKEY": [WATER], "ADDRESS": ["500 N WATER ST"]}, partial=True)
    rows = [["500 N Water St"], ["900 N Water St"], [OTHER]]
    matches = matched(atlas_of("zoning", online), ["Address"], rows)
    assert [match.tax_key for match in matches] == [WATER, None, None]
    assert not server.requests


def test_a_list_needs_local_parcels(shelve, settings, atlas_of):
    shelve("city_limits", [shapely.box(-88, 43, -87.9, 43.1)])
    with pytest.raises(InputError, match="Sync or import the parcels"):
        matched(atlas_of("zoning", settings), ["Address"], [["500 N Water St"]])
