"""For tests that start programs of their own."""

import socket
import time
from contextlib import ExitStack

from webui.listener import LOOPBACK


def free_ports(count):
    with ExitStack() as stack:
        return [
            stack.enter_context(socket.create_server((LOOPBACK, 0))).getsockname()[1] for _ in range(count)
        ]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)
