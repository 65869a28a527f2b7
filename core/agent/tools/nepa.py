"""The NEPA advisor's tools."""

from ..tool import Tool

TOOLS: list[Tool] = []
