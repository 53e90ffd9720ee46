"""Carrying orders from clubs to their tables, and reports back. messages.py says what they are."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from ..rooms.host_actions import DeleteRoom
from ..rooms.kind import ROOMS
from ..runtime.background_tasks import BackgroundTasks
from ..runtime.documents.effects import Effect
from ..runtime.documents.kind import Unreadable
from ..runtime.effects import Handler
from ..runtime.runner import Runner
from ..stores.interface import Store, pages
from .document import club_tag
from .messages import AlignTable, AlignTables, DeleteTables, Report, SendOrders, SendReport
from .orders import Reported, order_for
from .tables import Obey, report_of

TABLES_AT_ONCE = 100
# In a puzzle for all, a table reports every piece that is put. The reports that come within so many seconds are one
# write for the club.
GATHER_SECONDS = 0.05


class ClubService:
    def __init__(self, store: Store, tasks: BackgroundTasks) -> None:
        self._store = store
        self._tasks = tasks
        # By club, the reports that wait, and the task that will hand them over.
        self._gathered: dict[str, tuple[list[Report], asyncio.Task[None]]] = {}
        self.effect_handlers: dict[type[Effect], Handler] = {
            SendOrders: self.send_orders,
            SendReport: self.send_report,
            DeleteTables: self.delete_tables,
            AlignTable: self.align_table,
            AlignTables: self.align_tables,
        }

    async def send_orders(self, runner: Runner, effect: SendOrders, club: str, id: str) -> None:
        """Carry out the orders, and hand the club all the reports in one write, so that a round appears at once."""
        commands = (Obey(effect.sequence, order) for order in effect.orders)
        if reports := tuple(filter(None, await asyncio.gather(*(_obey(runner, command) for command in commands)))):
            room = (await runner.run(ROOMS, club, Reported(reports))).value
            if room is not None and room.deleted:
                # These orders were under way as the club was deleted, and may have opened a table since.
                await self.delete_tables(runner, DeleteTables(), club, id)

    async def send_report(self, runner: Runner, effect: SendReport, table: str, id: str) -> None:
        club, report = effect.club, effect.report
        if report.listed.over or report.record or report.declined:
            await runner.run(ROOMS, club, Reported((report,)))
            return
        if club not in self._gathered:
            self._gathered[club] = [], self._tasks.start(self._hand_over(runner, club))
        reports, handing_over = self._gathered[club]
        reports.append(report)
        await asyncio.shield(handing_over)

    async def _hand_over(self, runner: Runner, club: str) -> None:
        await asyncio.sleep(GATHER_SECONDS)
        await runner.run(ROOMS, club, Reported(tuple(self._gathered.pop(club)[0])))

    async def delete_tables(self, runner: Runner, effect: DeleteTables, club: str, id: str) -> None:
        await self._for_each_table(runner, club, _delete)

    async def align_table(self, runner: Runner, effect: AlignTable, table: str, id: str) -> None:
        await _align(runner, table)

    async def align_tables(self, runner: Runner, effect: AlignTables, club: str, id: str) -> None:
        await self._for_each_table(runner, club, _align)

    async def _for_each_table(self, runner: Runner, club: str, work: Callable[[Runner, str], Awaitable[None]]) -> None:
        async for tables in pages(partial(self._store.tagged, club_tag(club)), TABLES_AT_ONCE):
            await asyncio.gather(*(work(runner, table) for table in tables))


async def _align(runner: Runner, id: str) -> None:
    with suppress(Unreadable):
        # Read the table, and then its club: the other way round, a table that opened in between would look unknown.
        table = await runner.read(ROOMS, id)
        if table is None or table.club is None or table.club.shown.closed:
            return
        club = await runner.read(ROOMS, table.club.shown.room)
        if club is None or club.deleted:
            await runner.run(ROOMS, id, DeleteRoom())
        elif report := await _obey(runner, Obey(*order_for(club, table, table.club))):
            await runner.run(ROOMS, club.id, Reported((report,)))


async def _obey(runner: Runner, command: Obey) -> Report | None:
    """Give a table its order, and return its report if it is open. A damaged table is skipped."""
    with suppress(Unreadable):
        room = (await runner.run(ROOMS, command.order.id, command)).value
        if room is not None and room.club is not None and not command.order.club.closed:
            return report_of(room)
    return None


async def _delete(runner: Runner, table: str) -> None:
    with suppress(Unreadable):
        await runner.run(ROOMS, table, DeleteRoom())
