"""Reading, formatting and printing."""
