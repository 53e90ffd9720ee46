// Queued acts. Each was chosen on a view that already predicted the ones before it, and so has no version of its own.

import { DEPENDS_ON } from "./depends-on.js";

/**
 * @typedef {object} Act
 * @property {string} id
 * @property {import("./person.js").Who} who
 * @property {import("../types.js").Action} action
 * @property {number} [version] That of the view on which it was chosen.
 * @property {boolean} [foreseen] Whether its result was predicted on the screen. Browsers store acts, so the name stays.
 * @property {string} [undoes] For an undo: the queued act that it takes back.
 * @property {number} [since] The newest version known when it was first sent.
 * @property {number} [done] The version that it made.
 */

/**
 * The last queued act that an undo would take back.
 * @param {Act[]} acts
 */
export function lastStep(acts) {
  const isUndone = (/** @type {Act} */ { id }) => acts.some(({ undoes }) => undoes === id);
  return acts.filter((act) => act.foreseen && act.action.type !== "undo" && !isUndone(act)).pop();
}

/**
 * Give a later act the version that an earlier one made, so that it is not stale on that one's account.
 * Where someone else's change came first and might matter, it keeps its version, and the server judges.
 * @param {Act} later
 * @param {Act} earlier
 */
export function rebase(later, { id, action, foreseen, version = Infinity, done = 0 }) {
  if (!foreseen || later.version === undefined || later.version >= done) return;
  const nothingBetween = done === later.version + 1;
  // The server took the earlier act, so nothing that it depends on had changed. But each undo is about another step.
  const checked =
    later.action.type === "undo"
      ? later.undoes === id
      : later.version >= version && DEPENDS_ON.get(later.action.type) === DEPENDS_ON.get(action.type);
  if (nothingBetween || checked) later.version = done;
}
