"""Sphinx's settings. make_site.py builds the site with them."""

project = html_title = "doe-np"
extensions = ["myst_parser", "sphinx.ext.mathjax", "sphinx-mathjax-offline", "sphinx_copybutton"]
myst_fence_as_directive = ["math"]
myst_heading_anchors = 4
smartquotes = False  # which would turn the -- of an option into a dash

html_theme = "furo"
html_static_path = ["site.css"]
html_css_files = ["site.css"]
html_copy_source = html_show_copyright = html_use_index = False
html_show_search_summary = False  # a page that is opened from a folder may not fetch another
