"""A file goes in, links come out. Nothing here needs Django or a database."""
