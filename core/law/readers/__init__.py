"""One reader for each format the law is published in."""
