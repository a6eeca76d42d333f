"""What a researcher does on the pages, for scripts."""
