"""HTTPS from a certificate and key in PEM files."""

import ssl
from pathlib import Path
from typing import Any

from cryptography import x509
from django.conf import settings
from django.utils.translation import gettext as _
from granian.constants import SSLProtocols

from audits.common.errors import Refusal


def server_options() -> dict[str, Any]:
    certificate, key = Path(settings.TLS_CERTIFICATE), Path(settings.TLS_KEY or settings.TLS_CERTIFICATE)
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
    except OSError as error:
        message = _("%(certificate)s and %(key)s must be a PEM certificate and its key, with no password: %(cause)s")
        raise Refusal(message % {"certificate": certificate, "key": key, "cause": error}) from error
    return {"ssl_cert": certificate, "ssl_key": key, "ssl_protocol_min": SSLProtocols.tls12}


def host_names() -> list[str]:
    """The names that the certificate is for, as ALLOWED_HOSTS writes them."""
    certificate = x509.load_pem_x509_certificates(Path(settings.TLS_CERTIFICATE).read_bytes())[0]
    listed = (each.value for each in certificate.extensions if isinstance(each.value, x509.SubjectAlternativeName))
    return [name.removeprefix("*") for names in listed for name in names.get_values_for_type(x509.DNSName)]
