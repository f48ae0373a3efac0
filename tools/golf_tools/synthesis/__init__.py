"""Searching for the shortest Python expression that has acceptable values."""
