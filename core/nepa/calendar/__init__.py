"""The dates of a review, each counted by its own rule."""
