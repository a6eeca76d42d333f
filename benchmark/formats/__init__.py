"""Gold standards and runs as files. See docs/formats.md."""

from benchmark.formats.reading import is_links_file, parse_links, read_links

__all__ = ["is_links_file", "parse_links", "read_links"]
