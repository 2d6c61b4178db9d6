"""The worker process: reads requests from standard input and answers on standard output."""

import os
import pickle
import queue
import sys
import threading
from functools import partial
from typing import IO, Any

from .replies import Reply, Sources, attempt, with_reads


def serve() -> None:
    # Plugins that print or read must not touch the channel to the parent.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    inbox: queue.SimpleQueue[tuple[bytes | None, bytes]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    shared, sources = Reply(), None
    while True:
        payload, item = inbox.get()
        if payload is not None:
            sources, packed = pickle.loads(payload)
            shared = with_reads(partial(attempt, partial(pickle.loads, packed)), sources)
            _send(replies, b"")  # a time limit starts after the imports that loading takes
        _send(replies, _answer(shared, item, sources))


def _answer(shared: Reply, item: bytes, sources: Sources) -> bytes:
    if shared.error:
        return pickle.dumps(shared)
    function, common, style = shared.value
    reply = with_reads(lambda: attempt(lambda: function(*common, pickle.loads(item)), style), sources)
    packed = attempt(lambda: pickle.dumps(reply, pickle.HIGHEST_PROTOCOL))
    return pickle.dumps(packed) if packed.error else bytes(packed.value)


def _send(replies: IO[bytes], message: bytes) -> None:
    try:
        pickle.dump(message, replies)
        replies.flush()
    except BrokenPipeError:
        os._exit(0)


def _listen(requests: IO[bytes], inbox: "queue.SimpleQueue[Any]") -> None:
    """Exit as soon as the parent is gone, even in the middle of a fold."""
    try:
        while True:
            inbox.put(pickle.load(requests))
    finally:
        os._exit(0)


if __name__ == "__main__":
    serve()
