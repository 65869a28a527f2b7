"""Conversations, history and saved projects."""

LOCAL_OWNER = "local"  # the one person on their own machine
