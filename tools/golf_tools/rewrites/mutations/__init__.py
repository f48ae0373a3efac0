"""Blind changes. Most are wrong, and the oracle picks the few that are free bytes."""
