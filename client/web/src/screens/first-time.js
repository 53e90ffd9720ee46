// A hand shows what to tap until someone has made their first move in a game on this device.

import { ownKey } from "../net/person.js";
import { device } from "../ui/storage.js";

/** @import {GameName} from "../types.js" */

/** @param {GameName} game */
export const isFirstTime = (game) => !device.get(ownKey(`has played ${game}`), false);

/** @param {GameName} game */
export const notePlayed = (game) => device.set(ownKey(`has played ${game}`), true);
