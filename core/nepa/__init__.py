"""Forest Service NEPA: exclusions, screening, review and drafting."""
