"""Imports, and doing without them."""
