"""Where variants come from, one file each. `registry` lists them, and the search knows none by name."""
