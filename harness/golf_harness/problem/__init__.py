"""What is on disk: settings, samples, cases and the store."""
