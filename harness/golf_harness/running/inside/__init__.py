"""Code that runs in the target interpreter, and imports nothing of ours."""
