"""A TCP proxy on loopback that holds everything back for a while, as a network does."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import SimpleQueue

_LOOPBACK = "127.0.0.1"


@contextmanager
def delay_proxy(port: int, round_trip: float) -> Iterator[int]:
    """The port that leads to `port`. Data in flight does not hold up what follows it, so pipelining pays."""
    with socket.create_server((_LOOPBACK, 0)) as listener:
        threading.Thread(target=_accept, args=(listener, port, round_trip / 2), daemon=True).start()
        yield listener.getsockname()[1]


def _accept(listener: socket.socket, port: int, delay: float) -> None:
    with suppress(OSError):  # the listener has closed
        while True:
            client, server = listener.accept()[0], socket.create_connection((_LOOPBACK, port))
            for source, sink in ((client, server), (server, client)):
                sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                in_flight: SimpleQueue[tuple[float, bytes]] = SimpleQueue()
                threading.Thread(target=_receive, args=(source, in_flight, delay), daemon=True).start()
                threading.Thread(target=_deliver, args=(in_flight, sink), daemon=True).start()


def _receive(source: socket.socket, in_flight: SimpleQueue[tuple[float, bytes]], delay: float) -> None:
    with suppress(OSError):
        while data := source.recv(1 << 16):
            in_flight.put((time.perf_counter() + delay, data))
    in_flight.put((0, b""))


def _deliver(in_flight: SimpleQueue[tuple[float, bytes]], sink: socket.socket) -> None:
    with suppress(OSError):
        for due, data in iter(in_flight.get, (0, b"")):
            time.sleep(max(0, due - time.perf_counter()))
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)
