"""Losses, Adam, one minibatch, the loop and gradient checks. Begin with losses.py."""
