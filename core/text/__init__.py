"""The only code that cuts text up: words, sentences, spelling, numbers, quantities and dates."""
