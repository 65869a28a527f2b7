"""The drawings that the sample maps are made from."""
