"""Constants and arithmetic."""
