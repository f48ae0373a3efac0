"""Wrapping a program in the shortest self-extracting form, and taking it out again."""
