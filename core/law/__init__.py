"""The law: citations, readers, and the searchable library."""
