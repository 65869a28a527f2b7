import csv
from io import BytesIO, StringIO

import pandas as pd
from openpyxl import load_workbook

from core.geo.site_lists.answers import answer_site_list

LIST = b"""Ref,address,Verdict,Verdict (SiteCite)
007,500 N Water St,=1+1,
008,Somewhere,,x

009,500 north water street,,
"""
ADDED = ["Tax key", "Address (SiteCite)", "Verdict (SiteCite 2)", "Match", "Match note"]
FACTS = ["3920658000", "", "By right", "By address", ""]


def answered(workspace, content, asked=None):
    def describe(keys):
        (asked if asked is not None else []).append(list(keys))
        return pd.DataFrame({"Tax key": keys, "Address": None, "Verdict": "By right"})

    return answer_site_list(content, "sites.csv", workspace.atlas("zoning"), describe)


def test_the_list_comes_back_whole_with_its_answers(fresh):
    asked = []
    answer = answered(fresh, LIST, asked)
    assert asked == [["3920658000"]]
    assert answer.headings == ["Ref", "address", "Verdict", "Verdict (SiteCite)", *ADDED]
    assert answer.rows[0] == ["007", "500 N Water St", "=1+1", "", *FACTS]
    assert answer.rows[1][:8] == [
        *("008", "Somewhere", "", "x", "", ""),
        *("Not matched", "Not an address or tax key"),
    ]
    assert answer.rows[2][6:8] == ["Not matched", "Blank"]
    assert answer.rows[3] == ["009", "500 north water street", "", "", *FACTS]
    assert answer.tally == "3 rows: 2 by right, 1 not matched."


def test_both_downloads_keep_text_as_text(fresh):
    answer = answered(fresh, LIST)
    _, first, *_ = csv.reader(StringIO(answer.to_csv().decode("utf-8-sig")))
    assert first == ["007", "500 N Water St", "'=1+1", "", *FACTS]
    cells = load_workbook(BytesIO(answer.to_xlsx())).active[2][:3]
    assert [(it.value, it.data_type) for it in cells] == [
        (text, "s") for text in ("007", "500 N Water St", "=1+1")
    ]


def test_a_list_with_no_headings_and_no_match(fresh):
    answer = answered(fresh, b"7500 W State St, Wauwatosa")
    assert answer.headings[:2] == ["Column 1", "Tax key"]
    assert answer.rows[0][3:5] == ["Not matched", "Outside the city"]
    assert answer.tally == "1 row: 1 not matched."


def test_an_answered_list_can_be_sent_again(fresh):
    again = answered(fresh, answered(fresh, b"Address\n500 N Water St\nNowhere").to_csv())
    assert again.tally == "2 rows: 1 by right, 1 not matched."
