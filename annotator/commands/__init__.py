"""The `tellers` program.

Each command is a module here with a docstring, `add_arguments(parser)` and `run(args)`, which may return a status.
A command with subcommands has no `run`: each sets its own function as `action`.
"""
