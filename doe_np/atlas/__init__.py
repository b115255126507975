"""Ellipses that nest, for the `nested` preset.

A small hierarchy's are trained, by trained.py and trained_tilted.py. A larger one's are
constructed:

    plan.py       which parent each concept is drawn in, and which second parents can be kept
    likeness.py   which siblings go side by side
    cells.py      cutting a parent into a cell for each child, and fitting an ellipse in each
    swelling.py   letting those ellipses into the corners that the cuts leave
    layout.py     all that from the root down
    gaussians.py  from an ellipse to the Gaussian that has it for a level set

Chapter 16 of the tutorial is the way in.
"""
