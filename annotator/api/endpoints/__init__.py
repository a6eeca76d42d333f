"""A module for each group of pages. An endpoint states who may call it, and calls the same function as its page."""
