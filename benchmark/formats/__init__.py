"""Gold standards and runs as files."""
