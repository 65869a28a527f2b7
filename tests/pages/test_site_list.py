from streamlit.testing.v1 import AppTest

from pages.parts.explore import site_list


def page(atlas):
    import pandas as pd
    import streamlit as st

    from pages.parts.explore.site_list import site_list_panel

    verdict = st.radio("Plan", ["By right", "Not allowed"])
    site_list_panel(atlas, lambda keys: pd.DataFrame({"Key": keys, "Verdict": verdict}), verdict)


def uploaded(workspace, content):
    app = AppTest.from_function(page, args=(workspace.atlas("zoning"),), default_timeout=60).run()
    return app.file_uploader[0].set_value(("sites.csv", content, "text/csv")).run()


def shown(app):
    assert not app.exception
    return "".join(element.proto.body for element in app.get("html"))


def test_a_changed_plan_does_not_match_again(fresh, monkeypatch):
    app = uploaded(fresh, b"Address\n500 N Water St\n<b>Nowhere</b>\n")
    assert "2 rows: 1 by right, 1 not matched." in shown(app)
    assert "&lt;b&gt;Nowhere" in shown(app)
    monkeypatch.delattr(site_list, "match_sites")
    app.radio[0].set_value("Not allowed").run()
    assert "2 rows: 1 not allowed, 1 not matched." in shown(app)


def test_a_column_is_asked_for(fresh):
    app = uploaded(fresh, b"Old,New\n9 W Elm St,500 N Water St\n")
    assert app.selectbox[0].options == ["Old", "New"]
    assert not shown(app)
    assert "1 row: 1 by right." in shown(app.selectbox[0].set_value("New").run())


def test_an_unusable_file_gets_its_reason(fresh):
    assert "no rows under them" in uploaded(fresh, b"Address\n").error[0].value
