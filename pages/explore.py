"""Give a plan, and see which lots take it."""

import streamlit as st

from pages.parts.explore.state import follow_link, open_explorer, update_link
from pages.parts.explore.view import explore_view
from pages.parts.site_view import sample_banner

explorer = open_explorer()
follow_link(explorer)
with st.container():
    if explorer.chat.atlas.is_sample:
        sample_banner(explorer.chat)
explore_view(explorer)
update_link(explorer)
