"""Builds the reader's model from labelled examples. Nothing here is needed to run SiteCite."""
