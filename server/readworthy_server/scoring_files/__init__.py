"""Scoring files of any size: group the rows by thread, score whole threads, and put the results in order."""
