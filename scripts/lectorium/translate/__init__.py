"""A document and gettext files to the same document in another language."""
