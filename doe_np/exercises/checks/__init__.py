"""One module for each exercise. Each lists its PARTS, and may have a `draw`."""
