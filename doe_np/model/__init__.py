"""Densities by name, the questions that they answer, their settings and their file."""
