"""Many problems at once: judging them, finding what each would submit, and sharing a search among them."""
