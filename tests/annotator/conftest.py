import shutil

import pytest

from annotator.site.home import UPLOADS


@pytest.fixture(autouse=True)
def no_uploads_left():
    """A test's rows are rolled back, so the files that they kept go too."""
    yield
    shutil.rmtree(UPLOADS, ignore_errors=True)
