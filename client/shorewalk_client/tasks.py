"""Running things side by side."""

import asyncio
import signal
import threading
from collections.abc import Callable, Coroutine, Iterable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")


async def until_one_ends(*jobs: Coroutine[Any, Any, object]) -> None:
    """Run the jobs side by side. The first to return or to raise ends the others."""
    await _side_by_side(jobs, asyncio.FIRST_COMPLETED)


async def until_all_end(*jobs: Coroutine[Any, Any, object]) -> None:
    """Run the jobs side by side. The first to raise ends the others. Its error is not wrapped in an ExceptionGroup."""
    await _side_by_side(jobs, asyncio.FIRST_EXCEPTION)


async def _side_by_side(jobs: Iterable[Coroutine[Any, Any, object]], until: str) -> None:
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        ended, _ = await asyncio.wait(tasks, return_when=until)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    for task in ended:
        task.result()


def run_until_stopped(work: Coroutine[Any, Any, None]) -> None:
    """SIGTERM and a closed terminal act like Ctrl-C: the work is cancelled, and so cleans up after itself."""

    async def stoppable() -> None:
        task = asyncio.create_task(work)
        # Windows has no such handlers.
        with suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
            # Under nohup, SIGHUP is ignored, and must stay so.
            if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
                asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, task.cancel)
        await task

    try:
        asyncio.run(stoppable())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None


def in_daemon_thread(work: Callable[[], T]) -> asyncio.Future[T]:
    """Run work that may never return. With `asyncio.to_thread`, Python would wait for it at exit."""
    result: Future[T] = Future()
    result.set_running_or_notify_cancel()

    def run() -> None:
        try:
            result.set_result(work())
        except BaseException as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(result)
