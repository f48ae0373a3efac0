"""The search for arithmetic formulas. Its loops are in C, and `library` builds them when first needed."""
