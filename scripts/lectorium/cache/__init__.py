"""The store on disk, and what results depend on."""
