"""Gaussians whose ellipses can tilt. A side trip, to be read after ../kl.py and ../diagonal.py.

                       Any covariance     A diagonal plus a few columns
    Weights            full.py            low_rank.py
    KL                 full_kl.py         low_rank_kl.py
    ELK and Renyi      full_blend.py      low_rank_blend.py       blend.py says why they are one
    Their tables       triangles.py       woodbury.py             and the linear algebra

Both families get Eq. 2 from containment.py, through base.py. Chapter 15 of the tutorial is the way
in, and docs/tilted.md derives every gradient.
"""
