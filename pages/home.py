"""What SiteCite is."""

import streamlit as st

st.title("Click a site, ask a question, get an answer you can check against the law.")
st.page_link("pages/zoning.py", label="Milwaukee zoning")
st.page_link("pages/fire_recovery.py", label="NEPA review after a fire")
