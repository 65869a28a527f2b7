"""First drafts of the documents that a project needs."""
