"""A listener on this machine that speaks SQL Server's protocol as far as the login, and then refuses it."""

import socket
import ssl
import struct
import threading
from contextlib import suppress
from dataclasses import dataclass

_REPLY, _LOGIN, _PRELOGIN = 4, 16, 18
_ENCRYPTION_OPTION, _LOGIN_ONLY, _EVERYTHING, _NO_TLS = 1, 0, 1, 2
WRONG_PASSWORD = 18456
HANG_UP = 0


@dataclass
class Login:
    encrypts_everything: bool
    language: str
    password: str


class Endpoint:
    """`answers` are the error numbers for the logins in turn; the last is repeated. HANG_UP answers nothing at all."""

    def __init__(self, certificate=None, *, strict=False, answers=(WRONG_PASSWORD,)):
        self.logins, self.connections = [], 0
        self._strict, self._answers, self._context = strict, answers, None
        if certificate:
            self._context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            self._context.maximum_version = ssl.TLSVersion.TLSv1_2
            certificate.configure_cert(self._context)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._serve, daemon=True).start()

    def close(self):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _serve(self):
        with suppress(OSError):
            while True:
                line, _ = self._listener.accept()
                answer = self._answers[min(self.connections, len(self._answers) - 1)]
                self.connections += 1
                with line, suppress(OSError, EOFError):
                    line.settimeout(5)
                    self._talk(line, answer)

    def _talk(self, line, answer):
        if self._strict:
            line = self._context.wrap_socket(line, server_side=True)
        with line:
            wish = _prelogin_option(_read_packet(line.recv), _ENCRYPTION_OPTION)
            if answer == HANG_UP:
                return
            offer = wish if self._context and not self._strict else _NO_TLS
            line.sendall(_packet(_REPLY, struct.pack(">BHHB", _ENCRYPTION_OPTION, 6, 1, 0xFF) + bytes([offer])))
            inner = line if offer == _NO_TLS else _TlsInTds(line, self._context)
            login = _read_packet(inner.recv)
            password = bytes((it ^ 0xA5) >> 4 | ((it ^ 0xA5) & 15) << 4 for it in _login_field(login, 44))
            language = _login_field(login, 64).decode("utf-16-le")
            self.logins.append(Login(self._strict or offer == _EVERYTHING, language, password.decode("utf-16-le")))
            (line if offer == _LOGIN_ONLY else inner).sendall(_packet(_REPLY, _error(answer)))


class _TlsInTds:
    """TLS as it is before TDS 8.0: the handshake travels in packets, and what follows travels bare."""

    def __init__(self, line, context):
        self._line, self._incoming, self._outgoing = line, ssl.MemoryBIO(), ssl.MemoryBIO()
        self._tls = context.wrap_bio(self._incoming, self._outgoing, server_side=True)
        while True:
            self._incoming.write(_read_packet(line.recv))
            with suppress(ssl.SSLWantReadError):
                self._tls.do_handshake()
                break
            if self._outgoing.pending:
                line.sendall(_packet(_PRELOGIN, self._outgoing.read()))
        line.sendall(_packet(_PRELOGIN, self._outgoing.read()))

    def recv(self, size):
        while True:
            with suppress(ssl.SSLWantReadError):
                return self._tls.read(size)
            self._incoming.write(_read(self._line.recv, 1))

    def sendall(self, data):
        self._tls.write(data)
        self._line.sendall(self._outgoing.read())


def _read(recv, size):
    data = b""
    while len(data) < size:
        if not (more := recv(size - len(data))):
            raise EOFError
        data += more
    return data


def _read_packet(recv):
    [size] = struct.unpack(">2xH4x", _read(recv, 8))
    return _read(recv, size - 8)


def _packet(kind, body):
    return struct.pack(">BBH4x", kind, 1, len(body) + 8) + body


def _prelogin_option(body, wanted):
    for at in range(0, len(body), 5):
        option, offset, _ = struct.unpack_from(">BHH", body, at)
        if option == wanted:
            return body[offset]
    raise EOFError


def _login_field(login, at):
    offset, characters = struct.unpack_from("<HH", login, at)
    return login[offset : offset + 2 * characters]


def _error(number):
    text = "Login failed for user 'me'." if number == WRONG_PASSWORD else "The database is not currently available."
    body = struct.pack("<IBBH", number, 1, 14, len(text)) + text.encode("utf-16-le") + struct.pack("<BBI", 0, 0, 1)
    return struct.pack("<BH", 0xAA, len(body)) + body + struct.pack("<BHHQ", 0xFD, 2, 0, 0)
