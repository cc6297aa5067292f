"""Turns Quarto, MyST and Jupyter material into pages."""
