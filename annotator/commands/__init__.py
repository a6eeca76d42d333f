"""The `tellers` program.

Each command is a module here with a docstring, `add_arguments(parser)` and `run(args)`. `run` may return an exit status.
"""
