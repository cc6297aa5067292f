"""One build, from sources to a published site."""
