"""Carrying out the effects that documents have stored. documents/effects.py says what they are."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

import msgspec

from ..logs import Outages
from .background_tasks import BackgroundTasks
from .documents.effects import Effect, Pending, PendingEffect, tag_of
from .documents.kind import Kind
from .jobs import ClearEffects
from .runner import Runner

log = logging.getLogger(__name__)

# A handler is given the runner, the effect, the document's id and the effect's id. If it raises, it is tried again.
Handler = Callable[[Runner, Any, str, str], Awaitable[None]]

TIMEOUT_SECONDS = 30


class AlreadyLogged(Exception):
    """Raised by a handler that logs its own outages, because it knows better what is down and when that is back."""


class EffectWorker:
    def __init__(self, runner: Runner, tasks: BackgroundTasks, handlers: Mapping[type[Effect], Handler]) -> None:
        self._runner = runner
        self._tasks = tasks
        self._handlers = {tag_of(kind): (kind, handler) for kind, handler in handlers.items()}
        self._outages = Outages(log)
        self._running: set[str] = set()
        # By document, the effects that have succeeded and wait for the write that clears them.
        self._succeeded: dict[str, set[str]] = {}

    def start(self, kind: Kind[Any], id: str, effects: Pending) -> None:
        """Start each effect in a task of its own, so that a slow one holds up no other."""
        for effect in effects:
            if effect.id not in self._running:
                self._running.add(effect.id)
                self._tasks.start(self._carry_out(kind, id, effect))

    async def _carry_out(self, kind: Kind[Any], id: str, effect: PendingEffect) -> None:
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                its_type, handler = self._handlers[effect.tag]
                await handler(self._runner, msgspec.msgpack.decode(effect.body, type=its_type), id, effect.id)
        except AlreadyLogged:
            pass
        except Exception as error:
            # The error's text is left out, since it may hold an address or a key.
            message = f"The effect {effect.id} ({effect.tag}) failed with {type(error).__name__}."
            self._outages.failed(effect.tag, message)
        else:
            # A first try that succeeds says nothing about those that have failed.
            if effect.tries > 1:
                self._outages.worked(effect.tag, f"The effect {effect.id} ({effect.tag}) succeeded at a later try.")
            await self._clear(kind, id, effect.id)
        finally:
            self._running.discard(effect.id)

    async def _clear(self, kind: Kind[Any], id: str, effect: str) -> None:
        """Remove a finished effect from its document. Those that finish during this write share the next one."""
        if id in self._succeeded:
            self._succeeded[id].add(effect)
            return
        ids = self._succeeded[id] = {effect}
        try:
            while ids:
                clearing = frozenset(ids)
                ids.clear()
                await self._runner.run(kind, id, ClearEffects(clearing))
        finally:
            del self._succeeded[id]
