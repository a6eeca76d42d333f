"""The application that `tellers serve` runs, for any other WSGI server too."""

import os

from django.core.wsgi import get_wsgi_application

os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.site.settings"
application = get_wsgi_application()
