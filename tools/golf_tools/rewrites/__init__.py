"""The catalogue of rewrites: one family a module, all registered in `catalogue.CATALOGUE`."""

# Families import the catalogue and each other, so the catalogue has to start loading first.
from . import catalogue as catalogue
