import gc
import os
import sys

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from audits.common.processes import stop_with_parent

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "ems.settings")
stop_with_parent()
gc.disable()
application = get_wsgi_application()
get_resolver().reverse_dict  # noqa: B018  (loads every view now, so that a healthy server is a ready one)
gc.freeze()  # or each full collection would go through all the code, in the middle of someone's request
gc.set_threshold(20_000)  # at the usual 700, a long page stops to collect dozens of times
gc.enable()
# A thread that holds the database's write lock waits this long for its turn after each statement.
sys.setswitchinterval(0.001)
