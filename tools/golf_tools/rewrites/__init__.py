"""The catalogue of rewrites: one family a module, all registered in `catalogue.CATALOGUE`."""
