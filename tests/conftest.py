import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from hypothesis import settings

from annotator.commands.main import COMMANDS
from tests.environment import SHARED, new_home, require
from tests.installation import Installation, give_empty_database

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")
PBKDF2PasswordHasher.iterations = 1  # hashing is slow on purpose


@pytest.fixture(scope="session")
def data():
    """The folder of real debates, registers and gold standards, which are not ours to ship."""
    require((SHARED / "data").is_dir(), "the real data in ../shared/data")
    return SHARED / "data"


@pytest.fixture
def home(tmp_path):
    return new_home(tmp_path / "home")


@pytest.fixture
def tellers(home):
    """Run the real program in a data folder of its own."""

    def run(*args, status=0):
        if args and args[0] in COMMANDS and COMMANDS[args[0]].needs_database:
            give_empty_database(home)
        return Installation(home).run(*args, status=status)

    return run
