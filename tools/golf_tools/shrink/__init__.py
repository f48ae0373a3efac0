"""`golf shrink`: a search for a shorter program that the oracle accepts. It starts in `session`."""
