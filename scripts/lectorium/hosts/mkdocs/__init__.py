"""The MkDocs plugin and the Material theme. Importing this file alone does not import MkDocs."""

# ProperDocs, which continues MkDocs 1, looks for its settings in this order.
SETTINGS_FILES = ("properdocs.yml", "properdocs.yaml", "mkdocs.yml", "mkdocs.yaml")
