def p(grid):
    """Each row, followed by its mirror image."""
    result = []
    for row in grid:
        result.append(row + list(reversed(row)))
    return result
