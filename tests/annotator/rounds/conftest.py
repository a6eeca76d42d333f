from tests.cast import ada, ben, owner, project, stranger, systems  # noqa: F401
