"""From a comment's text to arrays of tokens, with what the shipped lexicon knows about each word."""
