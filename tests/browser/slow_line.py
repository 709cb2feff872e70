"""A relay on this machine that delays everything between the browser and the app."""

import asyncio
import threading
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from urllib.parse import urlsplit

ONE_WAY_SECONDS = 0.15

_is_cut = threading.Event()
_hang_ups = []


@contextmanager
def cut():
    """Drop every connection, and take no new one."""
    _is_cut.set()
    while _hang_ups:
        _hang_ups.pop()()
    try:
        yield
    finally:
        _is_cut.clear()


async def _carry(reader, writer):
    """Each piece arrives late by the same time, in order. So does the end."""
    loop, on_the_way = asyncio.get_running_loop(), asyncio.Queue()

    async def send():
        with suppress(OSError):
            while piece := await reader.read(2**16):
                on_the_way.put_nowait((loop.time() + ONE_WAY_SECONDS, piece))
        on_the_way.put_nowait(None)

    async def deliver():
        with closing(writer), suppress(OSError):
            while sent := await on_the_way.get():
                due, piece = sent
                await asyncio.sleep(due - loop.time())
                writer.write(piece)
                await writer.drain()

    await asyncio.gather(send(), deliver())


@contextmanager
def behind_a_slow_line(server):
    """The same server, at an address that is a round trip of 300 ms away."""
    port, is_done = Future(), threading.Event()

    async def connect(from_browser, to_browser):
        if _is_cut.is_set():
            to_browser.close()
            return
        _hang_ups.append(partial(asyncio.get_running_loop().call_soon_threadsafe, to_browser.close))
        from_app, to_app = await asyncio.open_connection("127.0.0.1", urlsplit(server.url).port)
        with suppress(asyncio.CancelledError):  # the relay is closing
            await asyncio.gather(_carry(from_browser, to_app), _carry(from_app, to_browser))

    async def serve():
        with closing(await asyncio.start_server(connect, "127.0.0.1", 0)) as listener:
            port.set_result(listener.sockets[0].getsockname()[1])
            await asyncio.to_thread(is_done.wait)

    thread = threading.Thread(target=asyncio.run, args=(serve(),))
    thread.start()
    try:
        yield replace(server, url=f"http://127.0.0.1:{port.result(60)}")
    finally:
        is_done.set()
        thread.join()
