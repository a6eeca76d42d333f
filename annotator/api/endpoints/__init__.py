"""A module for each group of pages. An endpoint states its rule, and calls what its page calls."""
