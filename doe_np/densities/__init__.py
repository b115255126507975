"""Gaussians, their families, the divergences and Eq. 2. Begin with gaussians.py."""
