"""Deleting what has no effect."""
