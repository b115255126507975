"""A hierarchy, its true pairs and its false ones. Begin with hierarchy.py."""
