from django.contrib.auth.decorators import login_not_required

from audits.portal.api import audits, evidence, findings, people, registers, standards
from audits.portal.api.base import api

for part in (standards, audits, findings, evidence, registers, people):
    api.add_router("", part.router)

urlpatterns, _ninja, app_name = api.urls
for pattern in urlpatterns:
    login_not_required(pattern.callback)  # type: ignore[type-var]  # each operation checks its token itself
