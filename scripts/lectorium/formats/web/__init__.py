"""A document as a web page, with its styles and scripts."""
