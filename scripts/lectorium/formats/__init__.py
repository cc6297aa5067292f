"""Each folder turns documents into one kind of file."""
