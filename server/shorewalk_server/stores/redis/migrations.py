"""The steps from each format to the next. Each is one script, which Redis logs whole or not at all.

A released step never changes. Redis does not undo a script that fails, so a step does first what could fail.
"""

import logging
from collections.abc import Mapping

from .data_loss import CheckedConnection
from .scripts import FORMAT, Script, lua

log = logging.getLogger(__name__)

MIGRATIONS = {format: lua(f"to_format_{format}") for format in range(2, FORMAT + 1)}


async def migrate(connection: CheckedConnection, shown: str, migrations: Mapping[int, str] = MIGRATIONS) -> None:
    """Run the steps that the store lacks. Nodes may race: a step that another node has run does nothing."""
    for format, step in sorted(migrations.items()):
        script = f"""
            if stored_format ~= {format - 1} then return 0 end
            check_can_write()
            {step}
            call('HSET', META, 'format', {format})
            return 1
        """
        if await connection.run(Script(script, oldest_format=1)):
            log.info("Migrated %s to format %d. Nodes of an older release can no longer write to it.", shown, format)
