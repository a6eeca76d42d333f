import shutil

import pytest
from django.db.backends.signals import connection_created
from django.dispatch import receiver

from annotator.corpus.systems import SYSTEM_FILES
from annotator.site.home import CACHE, KEYS, KNOWLEDGE_BASES, PROFILES, UPLOADS


@receiver(connection_created)
def reverse_unordered_rows(connection, **_):
    """SQLite happens to return rows as they were stored. PostgreSQL may not, so nothing may rely on that."""
    if connection.vendor == "sqlite":
        connection.connection.execute("PRAGMA reverse_unordered_selects = ON")


@pytest.fixture(autouse=True)
def no_files_left():
    """A test's rows are rolled back, so the files that they kept go too."""
    yield
    for folder in (CACHE, KEYS, KNOWLEDGE_BASES, PROFILES, SYSTEM_FILES, UPLOADS):
        shutil.rmtree(folder, ignore_errors=True)
