"""Pages for a browser. Each is one file, which needs no server and no network.

page.py puts a page together from the modules in web/, and contents.py packs a model for it.
"""
