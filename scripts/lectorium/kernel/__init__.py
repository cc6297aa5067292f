"""What happens inside a page's process."""
