"""What SiteCite does, and four stories that show it."""

import streamlit as st

from pages.parts.demo.player import PLAYING, play, resume, start
from pages.parts.demo.stories import STORIES
from pages.parts.markup import show, tag
from pages.parts.site_view import planner_note

LEAD = (
    "Four short stories, run live: on real vacant lots if they are loaded, else on a made-up map."
)
PROMISES = {
    "Computed, not guessed": "Numbers come from cited rule tables, never from a language model.",
    "Open to checking": "Each citation opens its passage, and says if it is in force.",
    "Honest about gaps": "It says what was not checked, and what it cannot answer.",
}


def landing() -> None:
    st.space("small")
    st.title(
        "Click a site, ask a question, get an answer you can check against the law.", anchor=False
    )
    show(tag("p", LEAD, style="lead"))
    for column, story in zip(st.columns(len(STORIES)), STORIES, strict=True):
        with column.container(border=True, height="stretch"):
            show(
                tag("p", story.audience, style="kicker quiet"),
                tag("h2", story.title, style="story"),
            )
            st.write(story.premise)
            st.space("stretch")
            key = f"start_{STORIES.index(story)}"
            st.button(
                "Start the story",
                key,
                on_click=start,
                args=(story,),
                icon=story.icon,
                type="primary",
            )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text("Or bring your own question:")
        st.page_link("pages/zoning.py", label="Ask about a parcel", icon=":material/apartment:")
        st.page_link("pages/explore.py", label="Find lots", icon=":material/travel_explore:")
        st.page_link("pages/fire_recovery.py", label="Ask about a fire", icon=":material/forest:")
        st.page_link("pages/projects.py", label="Open a project", icon=":material/folder_open:")
        st.page_link("pages/draft_review.py", label="Check a draft", icon=":material/fact_check:")
    for column, (promise, how) in zip(st.columns(len(PROMISES)), PROMISES.items(), strict=True):
        with column:
            show(tag("b", promise), tag("p", how, style="quiet"))
    show(tag("p", f"SiteCite is not legal advice. {planner_note()}", style="quiet"))


resume()
if PLAYING in st.session_state:
    play(st.session_state[PLAYING])
else:
    with st.container(horizontal_alignment="center"), st.container(width=1180, gap="medium"):
        landing()
