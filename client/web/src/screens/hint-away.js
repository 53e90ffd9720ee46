// A hint is shown to the whole room, but each tab can hide it. It then stays hidden, also after a reload.

import { tab } from "../ui/storage.js";

/** @typedef {{room: string, view: {round: number, hint: object | null}}} Hinted */

/** @param {Hinted} table */
const key = ({ room }) => `hint away in ${room}`;

/**
 * @template {Hinted} T
 * @param {T} table
 * @param {(view: T["view"]) => unknown} position What tells this hint from a later one that says the same.
 */
export function hintAway(table, position) {
  const current = () => JSON.stringify([table.view.round, position(table.view), table.view.hint]);
  let away = tab.get(key(table), "");
  /** @param {boolean} isAway */
  function set(isAway) {
    away = isAway ? current() : "";
    tab.set(key(table), away);
  }
  return {
    set,
    get() {
      if (away && away !== current()) set(false);
      return Boolean(away);
    },
  };
}
