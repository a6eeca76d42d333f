"""Tellers for another WSGI server than that of `tellers serve`."""

import os

from django.core.wsgi import get_wsgi_application

from annotator.site.database import open_database

os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.site.settings"
open_database()
application = get_wsgi_application()
