"""A parliament's language as data, and the profiles that ship with Tellers."""
