"""A chat that echoes."""

import streamlit as st

messages = st.session_state.setdefault("messages", [])
if typed := st.chat_input("Ask"):
    messages.append(typed)
for index, message in enumerate(messages):
    st.chat_message("user").write(message)
    st.container(key=f"card_{index}").chat_message("assistant").write(f"You said: {message}")
