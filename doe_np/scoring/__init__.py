"""Scores over all pairs, thresholds and reports. They work on arrays, and know no Model."""
