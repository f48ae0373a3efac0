"""`golf serve` and the still pages: a view, like the command line."""
