"""A page as a notebook that runs in plain Jupyter, in an empty folder."""
