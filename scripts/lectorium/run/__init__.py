"""Starts, watches and reuses the processes in which pages run."""
