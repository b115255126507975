"""Errors, checks on arguments, progress bars and files. Nothing here knows what a density is."""
