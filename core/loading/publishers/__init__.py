"""One file for each publisher: where its files are, and how to tell that one is what was wanted."""
