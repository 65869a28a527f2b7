"""Conversations and history."""
