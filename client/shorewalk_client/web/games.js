// The one place that lists the games. A third game needs an entry here, and a folder like the other two.

import { fourShore } from "./four-shore/game.js";
import { walkTheDog } from "./walk-the-dog/game.js";

/** @import {Child} from "./ui/dom.js" */
/** @import {Channel} from "./net/channel.js" */
/** @import {Table} from "./net/table.js" */
/** @import {Action, GameName, Replayed, View} from "./wire.js" */

/**
 * What the room's screen lends to a game's.
 * @typedef {object} Pointer
 * @property {boolean} wanted Whether the next tap on a cell is meant to point at it.
 * @property {(cell: string) => void} point
 * @property {() => Child} draw The fingers that are pointing now.
 */

/**
 * One round of a game on the screen.
 * @typedef {object} Play
 * @property {() => Child} status
 * @property {() => Child} players
 * @property {() => Child} board
 * @property {() => Child} prompt What needs an answer before the tools are of use.
 * @property {() => Child} tools
 * @property {() => Child} menu
 * @property {() => boolean} myTurn
 */

/**
 * A stepper's view of a record.
 * @typedef {{board: (step: number) => Child, caption: (step: number) => string, analysis: (step: number) => Child}} Replay
 */

/**
 * @template {View} V
 * @template R
 * @typedef {object} Game
 * @property {GameName} name
 * @property {string} scene The class of its surroundings.
 * @property {string} mascot
 * @property {() => Child} cover
 * @property {() => Child} rules
 * @property {(channel: Channel, start: (options: object) => unknown, view?: View) => {body: () => Child, footer: () => Child}} setup
 * @property {(table: Table<V>, pointer: Pointer) => Play} play
 * @property {(view: V, action: Action, player: string) => V} predict
 * @property {(before: V, after: V) => number} animationDelay
 * @property {(table: Table<V>, before: V) => void} announceChanges Say what changed within a round, in sounds and words.
 * @property {(table: Table<V>) => string} announcement What a screen reader hears as a round begins.
 * @property {(table: Table<V>) => Child} seating Its part of the sheet of people.
 * @property {(record: R) => [title: string, outcome: string]} summary
 * @property {(replayed: Replayed<V, R>, channel: Channel, go: (step: number) => void) => Replay} replay
 */

/** @type {Record<GameName, Game<any, any>>} */
export const GAMES = { "four-shore": fourShore, "walk-the-dog": walkTheDog };
