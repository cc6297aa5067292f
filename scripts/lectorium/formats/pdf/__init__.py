"""PDFs from the finished HTML of pages. `plan` is the way in."""
