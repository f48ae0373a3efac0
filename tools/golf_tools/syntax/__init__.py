"""Reading, analysing and printing Python programs. Trees are plain `ast` and are never mutated."""
