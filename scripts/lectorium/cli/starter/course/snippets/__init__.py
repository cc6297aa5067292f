"""The course's code and data."""
