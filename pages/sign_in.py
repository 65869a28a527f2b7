"""The only page there is until a visitor signs in."""

import streamlit as st

st.header("Sign in to SiteCite", anchor=False)
st.write("Your conversations and drafts are visible only to you.")
st.button("Sign in", type="primary", on_click=st.login)
