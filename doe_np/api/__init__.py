"""`doe.train` and its kin: presets, checkpoints, growing and evaluating."""
