import os

from django.core.wsgi import get_wsgi_application

from audits.jobs.processes import stop_with_parent

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "ems.settings")
stop_with_parent()
application = get_wsgi_application()
