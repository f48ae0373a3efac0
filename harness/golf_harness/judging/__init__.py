"""The oracle, comparison, the stages of a check and the smallest counterexample."""
