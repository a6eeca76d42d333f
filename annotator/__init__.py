"""Storage, pages and commands, thin over `linkers` and `benchmark`."""
