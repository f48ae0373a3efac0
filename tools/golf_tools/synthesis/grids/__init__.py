"""New first drafts of a function from grids to grids, written from its examples alone."""
