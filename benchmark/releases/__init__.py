"""A release without its database: its files, its card, and how it differs from another. See docs/releases.md."""
