"""A worker behind a relay that passes bytes slowly, as an ssh tunnel over a poor line does."""

import contextlib
import socket
import tempfile
import threading
import time
import unittest
from pathlib import Path

import program

BYTES_A_SECOND = 125_000
# Its one result takes longer to cross the link than any side waits for a silent peer.
EXPERIMENT = "evolution: {population: 1700, generations: 0, trial_time: 0.1, settle_time: 0}"
SILENCE_SECONDS = 10


@contextlib.contextmanager
def slow_relay(address):
    """Gives the relay's address, and a list of the bytes that each connection has sent."""
    host, port = address.rsplit(":", 1)
    sent = []

    def copy(source, sink, connection=None):
        with contextlib.suppress(OSError):
            while data := source.recv(4096):
                sink.sendall(data)
                if connection is not None:
                    sent[connection] += len(data)
                    time.sleep(len(data) / BYTES_A_SECOND)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)

    def serve():
        with contextlib.suppress(OSError):
            while True:
                near = sockets.enter_context(listener.accept()[0])
                far = sockets.enter_context(socket.create_connection((host, int(port))))
                sent.append(0)
                threading.Thread(target=copy, args=(near, far, len(sent) - 1), daemon=True).start()
                threading.Thread(target=copy, args=(far, near), daemon=True).start()

    with contextlib.ExitStack() as sockets:
        listener = sockets.enter_context(socket.create_server(("127.0.0.1", 0)))
        threading.Thread(target=serve, daemon=True).start()
        yield f"127.0.0.1:{listener.getsockname()[1]}", sent


class SlowLink(unittest.TestCase):
    def test_a_link_on_which_bytes_flow_is_alive(self):
        scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (scratch / "large.yaml").write_text(EXPERIMENT)
        cluster = self.enterContext(program.coordinating(scratch / "data"))
        relay, sent = self.enterContext(slow_relay(cluster["DEME_COORDINATOR"]))
        self.enterContext(program.background("worker", "--threads", "1", "--coordinator", relay))

        program.run("submit", scratch / "large.yaml", "--set", "max_attempts=1", **cluster)
        program.run("wait", "1", **cluster)

        self.assertEqual(len(sent), 1)
        self.assertGreater(sent[0] / BYTES_A_SECOND, 1.5 * SILENCE_SECONDS)
