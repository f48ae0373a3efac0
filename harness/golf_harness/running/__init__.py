"""Processes: interpreters, drivers, limits and the fork server."""
