"""Containers, tables and the calls that work on them."""
