"""Saved Forest Service projects: the list, or the one that the address names."""

import streamlit as st

from core.errors import NotFoundError
from pages.parts.markup import show, tag
from pages.parts.projects.editing import OpenProject
from pages.parts.projects.listing import project_list
from pages.parts.projects.view import project_view

with st.container(horizontal_alignment="center"), st.container(width=1180):
    project, project_id = None, st.query_params.get("project")
    try:
        project = OpenProject(project_id) if project_id else None
    except NotFoundError as error:
        show(tag("div", str(error), style="notice", role="alert"))
    if project:
        project_view(project)
    else:
        project_list()
