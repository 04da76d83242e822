"""Between the web server (ASGI) and Django (WSGI): no thread ever waits for a person's network.

The event loop receives the whole body, a thread runs the view, and the event loop sends the answer piece by piece.
A connection that moves nothing for `settings.IDLE_SECONDS` is dropped. A slow one may take as long as it needs.

Django's own ASGI handler would not do: it keeps a body of any size before a middleware can refuse it, reads a whole
download into memory, and starts a thread with a new database connection for each request.
"""

import asyncio
import io
import socket
import sys
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http import HTTPStatus
from tempfile import SpooledTemporaryFile
from typing import IO, Any, TypeVar
from urllib.parse import unquote_to_bytes
from wsgiref.types import WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.db import close_old_connections
from django.utils import translation

from ems.middleware import BODY_STATE, SMALL_BODY, BodyState

T = TypeVar("T")
Message = dict[str, Any]  # ASGI's scopes and events
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

PIECE = 64 * 1024  # bytes of an answer that are sent at a time
BODY_IN_MEMORY = 256 * 1024  # a larger body goes to a temporary file
SOCKET_NUMBERS = range(0, 65536, 4) if sys.platform == "win32" else range(16384)


class IncompleteBody(Exception):
    """The sender has gone, or has sent nothing for too long."""


class Gateway:
    def __init__(self, django: WSGIApplication) -> None:
        self.django = django
        self.threads = ThreadPoolExecutor(settings.WEB_THREADS, thread_name_prefix="view")

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        try:
            answer = await self.answer(scope, receive)
        except IncompleteBody:
            await _send_timeout(send)
            return
        try:
            await send({"type": "http.response.start", "status": answer.status, "headers": answer.headers})
            if answer.is_read:  # it is shorter than one piece
                await send({"type": "http.response.body", "body": answer.take_piece()})
            else:
                await self.stream(answer, receive, send)
        except TimeoutError:
            _hang_up(scope)
        except Exception:
            _hang_up(scope)  # or the part that was sent would look like the whole download
            raise
        finally:
            if not answer.is_read:
                await self.on_thread(answer.close)

    async def answer(self, scope: Message, receive: Receive) -> "ViewAnswer":
        environ = _environ(scope)
        size = int(environ.get("CONTENT_LENGTH", 0))  # the server has checked that it is a number
        if size > SMALL_BODY:
            permission = await self.on_thread(ViewAnswer, self.django, environ | {BODY_STATE: BodyState.ANNOUNCED})
            if permission.status != HTTPStatus.CONTINUE:
                return permission
        with _body_file() as body:
            environ[BODY_STATE] = await _receive_body(receive, body, size)
            return await self.on_thread(ViewAnswer, self.django, environ | {"wsgi.input": body})

    async def stream(self, answer: "ViewAnswer", receive: Receive, send: Send) -> None:
        reader_left = asyncio.create_task(_wait_for_disconnect(receive))
        try:
            while answer.has_more and not reader_left.done():
                if not answer.unsent:
                    await self.on_thread(answer.read_more)
                piece = answer.take_piece()
                async with asyncio.timeout(settings.IDLE_SECONDS):
                    await send({"type": "http.response.body", "body": piece, "more_body": answer.has_more})
        finally:
            reader_left.cancel()

    def on_thread(self, function: Callable[..., T], *arguments: object) -> Awaitable[T]:
        return asyncio.get_running_loop().run_in_executor(self.threads, function, *arguments)


class ViewAnswer:
    """Django's answer to one request. Creating it, `read_more` and `close` block, so they belong on a thread."""

    def __init__(self, django: WSGIApplication, environ: WSGIEnvironment) -> None:
        self.response = django(environ, self.start_response)
        self.language = translation.get_language()
        self.chunks = iter(self.response)
        self.unsent = memoryview(b"")
        self.is_read = False  # Django has given all of it, and its response is closed
        self.read_more()

    def start_response(self, status: str, headers: list[tuple[str, str]], exc_info: object = None) -> Any:
        self.status = int(status[:3])
        self.headers = [(name.lower().encode("latin-1"), value.strip().encode("latin-1")) for name, value in headers]

    def read_more(self) -> None:
        """Each call may run on another thread, so it brings its language and keeps no database connection."""
        gathered, size = [], 0
        try:
            with translation.override(self.language):
                for chunk in self.chunks:
                    gathered.append(chunk)
                    size += len(chunk)
                    if size >= PIECE:
                        break
        except Exception:
            self.close()
            raise
        self.unsent = memoryview(b"".join(gathered))
        if size < PIECE:
            self.close()
        else:
            close_old_connections()

    def close(self) -> None:
        if not self.is_read and hasattr(self.response, "close"):
            self.response.close()
        self.is_read = True

    @property
    def has_more(self) -> bool:
        return bool(self.unsent) or not self.is_read

    def take_piece(self) -> bytes:
        piece, self.unsent = self.unsent[:PIECE], self.unsent[PIECE:]
        return bytes(piece)


def _environ(scope: Message) -> WSGIEnvironment:
    environ = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "REMOTE_ADDR": scope["client"][0],
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": io.BytesIO(),
        "wsgi.errors": sys.stderr,
    }
    for name, value in scope["headers"]:
        if b"_" in name:  # it could pass for a header with a hyphen, which a proxy has set
            continue
        key = name.decode("latin-1").upper().replace("-", "_")
        if key in ("CONTENT_LENGTH", "CONTENT_TYPE"):
            environ[key] = value.decode("latin-1")
        elif f"HTTP_{key}" in environ:
            environ[f"HTTP_{key}"] += ("; " if key == "COOKIE" else ",") + value.decode("latin-1")
        else:
            environ[f"HTTP_{key}"] = value.decode("latin-1")
    return environ


@contextmanager
def _body_file() -> Iterator[IO[bytes]]:
    file = SpooledTemporaryFile(BODY_IN_MEMORY, dir=str(settings.FILE_UPLOAD_TEMP_DIR))  # noqa: SIM115
    try:
        yield file
    finally:
        with suppress(OSError):  # on a full disk, closing tries once more to write
            file.close()


async def _receive_body(receive: Receive, body: IO[bytes], size: int) -> BodyState:
    try:
        while body.tell() < size:
            body.write(await _receive_piece(receive))
        body.seek(0)
    except OSError:
        return BodyState.NO_ROOM
    return BodyState.RECEIVED


async def _receive_piece(receive: Receive) -> bytes:
    try:
        async with asyncio.timeout(settings.IDLE_SECONDS):
            message = await receive()
    except TimeoutError as error:
        raise IncompleteBody from error
    if not message.get("body") and not message.get("more_body"):
        raise IncompleteBody
    return message["body"]


async def _wait_for_disconnect(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


async def _send_timeout(send: Send) -> None:
    headers = [(b"connection", b"close")]
    await send({"type": "http.response.start", "status": HTTPStatus.REQUEST_TIMEOUT.value, "headers": headers})
    await send({"type": "http.response.body", "body": b""})


def _hang_up(scope: Message) -> None:
    """Break off the request's connection. ASGI has no event for that, so look for its socket among this process's."""
    wanted = [(host, int(port)) for host, port in (scope["server"], scope["client"])]
    for number in SOCKET_NUMBERS:
        with suppress(OSError):  # most numbers are no connected socket
            connection = socket.socket(fileno=number)
            try:
                if [connection.getsockname()[:2], connection.getpeername()[:2]] == wanted:
                    connection.shutdown(socket.SHUT_RDWR)
                    return
            finally:
                connection.detach()  # it is the server's to close
