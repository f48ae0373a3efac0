"""Variables and assignments."""
