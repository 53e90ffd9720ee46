"""An event loop with no I/O, whose time jumps to the next timer, and whose processes can freeze and die."""

import asyncio
import heapq
import inspect
from collections import deque
from contextvars import Context, ContextVar, copy_context

_PROCESS = ContextVar("process", default=None)


class Process:
    """Whatever runs in `context`, and every task and timer that it starts."""

    def __init__(self):
        self.context = Context()
        self.context.run(_PROCESS.set, self)
        self.running = True
        self._held = []

    def kill(self):
        """No `finally` runs, as with kill -9."""
        self.running, self._held = False, None

    def freeze(self):
        self.running = False

    def thaw(self):
        if self._held is not None:
            held, self._held, self.running = self._held, [], True
            asyncio.get_running_loop().ready.extend(held)

    def hold(self, call):
        if self._held is not None:
            self._held.append(call)


class _Call:
    __slots__ = ("arguments", "callback", "context")

    def __init__(self, callback, arguments, context):
        self.callback, self.arguments = callback, arguments
        self.context = copy_context() if context is None else context

    def cancel(self):
        self.callback = None


class VirtualLoop(asyncio.AbstractEventLoop):
    def __init__(self):
        self.now = 0.0
        self.ready = deque()
        # Faults are undone from here, since the process that drew one may not live to see it end.
        self.outside = Context()
        self._timers = []
        self._timers_made = 0
        # A dead process's tasks are kept, or the garbage collector would run their `finally` at a time of its own.
        self._tasks = []
        self._failures = []

    def time(self):
        return self.now

    def get_debug(self):
        return False

    def create_future(self):
        return asyncio.Future(loop=self)

    def create_task(self, coro, **settings):
        self._tasks.append(asyncio.Task(coro, loop=self, **settings))
        return self._tasks[-1]

    def call_soon(self, callback, *arguments, context=None):
        call = _Call(callback, arguments, context)
        self.ready.append(call)
        return call

    def call_at(self, when, callback, *arguments, context=None):
        call = _Call(callback, arguments, context)
        self._timers_made += 1
        heapq.heappush(self._timers, (when, self._timers_made, call))
        return call

    def call_later(self, delay, callback, *arguments, context=None):
        return self.call_at(self.now + delay, callback, *arguments, context=context)

    def call_exception_handler(self, context):
        """Only the garbage collector calls this, for futures that were abandoned with their process."""

    def fail(self, error):
        """End the run with this error, which nothing under trial can catch."""
        self._failures.append(error)

    def run(self, main):
        asyncio.events._set_running_loop(self)
        try:
            task = self.create_task(main, context=self.outside.copy())
            self._turn_until(task.done)
            if self._failures:
                raise self._failures[0]
            return task.result()
        finally:
            self._unwind()
            asyncio.events._set_running_loop(None)

    def _turn_until(self, done):
        ready, timers, failures = self.ready, self._timers, self._failures
        while not failures:
            if ready:
                call = ready.popleft()
            elif done():
                return
            else:
                when, _, call = heapq.heappop(timers)
                if call.callback is not None and when > self.now:
                    self.now = when
            if call.callback is not None:
                process = call.context.get(_PROCESS)
                if process is None or process.running:
                    call.context.run(call.callback, *call.arguments)
                else:
                    process.hold(call)

    def _unwind(self):
        """Run what is left to its end now, so that none of it runs during a later seed."""
        for task in self._tasks:
            coroutine = task.get_coro()
            if inspect.getcoroutinestate(coroutine) == inspect.CORO_CREATED:
                # It will never await what it was given, and Python would warn of that.
                for given in filter(inspect.iscoroutine, coroutine.cr_frame.f_locals.values()):
                    given.close()
            while coroutine.cr_frame is not None:
                try:
                    coroutine.throw(GeneratorExit)
                except BaseException:
                    break
