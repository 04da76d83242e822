"""The names that the site answers to beyond ALLOWED_HOSTS, since they can change while it runs."""

from urllib.parse import urlsplit

from django.core.exceptions import DisallowedHost
from django.core.handlers.wsgi import WSGIHandler, WSGIRequest
from django.http.request import split_domain_port

from audits.common import configuration
from audits.common.network import is_ip_address


class SiteRequest(WSGIRequest):
    def get_host(self) -> str:
        """Any IP address is safe: the check is against another site's name that has been pointed at this machine."""
        try:
            return super().get_host()
        except DisallowedHost:
            host = self.META.get("HTTP_HOST", "")
            name, _port = split_domain_port(host)
            if is_ip_address(name) or name == urlsplit(configuration.base_url()).hostname:
                return host
            raise


class SiteHandler(WSGIHandler):
    request_class = SiteRequest
