"""An OpenID Connect provider on loopback, which vouches for whoever its `claims` name."""

import base64
import hashlib
import json
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.claims, self.challenge = f"http://127.0.0.1:{self.server_port}", None, ""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, parts = self.server, urlsplit(self.path)
        if parts.path == "/authorize":
            asked = dict(parse_qsl(parts.query))
            provider.challenge = asked["code_challenge"]
            outcome = {"code": "granted"} if provider.claims else {"error": "access_denied"}
            self.answer({}, 302, Location=f"{asked['redirect_uri']}?{urlencode(outcome | {'state': asked['state']})}")
        elif parts.path == "/userinfo":
            self.answer(provider.claims)
        else:
            paths = {"authorization_endpoint": "authorize", "token_endpoint": "token", "userinfo_endpoint": "userinfo"}
            endpoints = {name: f"{provider.url}/{path}" for name, path in (paths | {"jwks_uri": "keys"}).items()}
            self.answer(endpoints | {"issuer": provider.url})

    def do_POST(self):
        provider, sent = self.server, dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        proof = base64.urlsafe_b64encode(hashlib.sha256(sent["code_verifier"].encode()).digest()).decode().rstrip("=")
        if (sent["client_secret"], proof) != ("hush", provider.challenge):
            return self.answer({"error": "invalid_grant"}, 400)
        claims = {"iss": provider.url, "aud": "ems", "exp": time.time() + 600} | provider.claims
        return self.answer({"access_token": "token", "id_token": jwt.encode(claims, "k" * 32)})

    def answer(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Type": "application/json"}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass
