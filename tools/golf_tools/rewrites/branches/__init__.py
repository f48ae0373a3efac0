"""Branches, choices and conditions."""
