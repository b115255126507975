"""Marking a class's work. It runs their code with your rights, so use a container."""
