// The queue of unanswered acts. An act is chosen on a view that already predicts the acts before it. That view has no
// version on the server yet, so the act's version is corrected as the earlier ones are answered.

import { DEPENDS_ON } from "./depends-on.js";

/**
 * @typedef {object} Act
 * @property {string} id
 * @property {import("./person.js").Who} who
 * @property {import("../types.js").Action} action
 * @property {number} [version] The version of the server's view on which it was chosen.
 * @property {boolean} [foreseen] Whether its result was predicted on the screen. Browsers have stored this field, so do not rename it.
 * @property {string} [undoes] For an undo: the queued act that it takes back.
 * @property {number} [since] The newest version known when it was first sent.
 * @property {number} [done] The room's version after it, once it is answered.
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
 * Give a later act the version that an earlier one made, so that my own earlier act does not make it stale.
 * If someone else's change came in between and might matter, it keeps its version, and the server decides.
 * @param {Act} later
 * @param {Act} earlier
 */
export function rebase(later, { id, action, foreseen, version = Infinity, done = 0 }) {
  if (!foreseen || later.version === undefined || later.version >= done) return;
  const nothingBetween = done === later.version + 1;
  // The server accepted the earlier act, so what it depends on had not changed. A later act that depends on the same
  // thing is therefore safe too. An undo is safe only after the act that it takes back.
  const checked =
    later.action.type === "undo"
      ? later.undoes === id
      : later.version >= version && DEPENDS_ON.get(later.action.type) === DEPENDS_ON.get(action.type);
  if (nothingBetween || checked) later.version = done;
}
