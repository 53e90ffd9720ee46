// Documents in SQLite, as durable as Shorewalk's. All writes of one turn of the event loop share a statement and a sync.

import { DatabaseSync } from "node:sqlite";

/** Returns a function that stores a document, and calls `then` once it is on disk. */
export function storeIn(file) {
  const db = new DatabaseSync(file);
  db.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE rooms (id TEXT PRIMARY KEY, document TEXT)");
  const statements = [];
  const waiting = [];

  function commit() {
    const batch = waiting.splice(0);
    statements[batch.length] ??= db.prepare(
      `INSERT INTO rooms VALUES ${batch.map(() => "(?, ?)")} ON CONFLICT (id) DO UPDATE SET document = excluded.document`,
    );
    statements[batch.length].run(...batch.flatMap(({ id, document }) => [id, document]));
    for (const { then } of batch) then();
  }

  return (id, document, then) => {
    // This runs before the next timer, so a room's own patch timer cannot tell of a move that is not yet stored.
    if (waiting.push({ id, document, then }) === 1) setImmediate(commit);
  };
}
