"""Text to tree and back. Trees are plain `ast` and are never mutated."""
