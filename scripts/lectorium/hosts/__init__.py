"""Site generators. Each supplies the pages, Markdown, a theme and search."""
