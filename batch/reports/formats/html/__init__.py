"""Web pages. `render.py` and the templates `base.html` and `parts.html` serve any of them."""
