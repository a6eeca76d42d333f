"""The linker of members and ministers."""
