"""Conversations and history."""

LOCAL_OWNER = "local"  # the one person on their own machine
