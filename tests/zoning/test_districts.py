import pytest

from core.zoning.districts import District


@pytest.mark.parametrize(
    ("typed", "code", "base", "family"),
    [
        ("lb-2", "LB2", "LB2", "commercial"),
        (" rt 4 ", "RT4", "RT4", "residential"),
        ("R02", "RO2", "RO2", "residential"),
        ("I01", "IO1", "IO1", "industrial"),
        ("C9F(A)", "C9F(A)", "C9F", "downtown"),
        ("c9d subdistrict b", "C9D(B)", "C9D", "downtown"),
        ("DPD", "DPD", "DPD", "planned"),
        ("X", "X", "X", "unknown"),
        ("FW", "FW", "FW", "floodplain"),
    ],
)
def test_codes_are_read_as_people_type_them(typed, code, base, family):
    district = District.parse(typed)
    assert (district.code, district.base, district.family) == (code, base, family)


@pytest.mark.parametrize("typed", ["RS9", "C9G(A)", "DL1", "RS", ""])
def test_a_code_the_ordinance_lacks_is_no_district(typed):
    assert District.parse(typed) is None
