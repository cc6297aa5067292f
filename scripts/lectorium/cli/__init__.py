"""The commands, the preview and scaffolding."""
