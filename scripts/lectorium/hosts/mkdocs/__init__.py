"""Everything that knows about MkDocs. Moving to another generator replaces only this."""
