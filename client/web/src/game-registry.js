// The interface that a game implements for the page, and the list of the games that have registered.
// This file imports no code, so every other file can import it without a cycle.

/** @import {Child} from "./ui/dom.js" */
/** @import {Channel} from "./net/channel.js" */
/** @import {Table} from "./net/table.js" */
/** @import {Action, GameName, Replayed, RoomSummary, View} from "./types.js" */

/** @typedef {Pick<import("./screens/gestures.js").Gestures, "armed" | "point" | "draw">} Pointer Points at cells. */

/**
 * One round of a game on the screen.
 * @typedef {object} Play
 * @property {() => Child} status
 * @property {() => Child} [players]
 * @property {() => Child} [board]
 * @property {() => Child} [prompt] A question or a tray, which is shown in front of the tools.
 * @property {() => Child} [tools] The buttons below the board.
 * @property {() => Child} [menu] The game's own tiles in the menu.
 * @property {() => Child} [endings] The buttons that end a game, which the menu keeps apart from the rest.
 * @property {() => boolean} [myTurn]
 * @property {() => string | false} [mood] A CSS class for the whole screen, such as how the game went for me.
 * @property {() => boolean} [lookingBack] Whether the board shows an earlier position.
 * @property {() => void} [stopLookingBack]
 */

/**
 * What the replay sheet shows of a record at each step.
 * @typedef {{board: (step: number) => Child, caption: (step: number) => Child, analysis?: (step: number) => Child}} Replay
 */

/**
 * @typedef {(options: object, room?: string, by?: Channel) => unknown} Start Starts a game. With `room`, it resumes
 * what is half done there. At a table, `by` is the channel that asks.
 */

/**
 * @typedef {object} Found
 * @property {RoomSummary} room
 * @property {boolean} ready Whether it is on the table already. Otherwise the room has to be switched to it.
 * @property {boolean} [begun] Whether it is half done there, so that any other room would open it empty.
 * @property {boolean} [busy] Whether a switch would interrupt something.
 */

/**
 * @template {View} V
 * @template R
 * @typedef {object} Game
 * @property {GameName} name As on the wire. It is also the name of the folder.
 * @property {string} scene The CSS class of the background behind its board.
 * @property {string} mascot The picture that stands for it in lists.
 * @property {() => Child} [cover] Its picture on the home screen.
 * @property {(view: V) => Child} [thumbnail] Its board, small and still, for a row of "My rooms".
 * @property {(view: V) => string | undefined} [exerciseName] The table's name if it is an exercise, where the house bot only replies to moves and is no opponent.
 * @property {() => [caption: import("./ui/texts.js").TextKey, drawing: Child][]} rules
 * @property {(channel: Channel, start: Start, view: View | undefined, myRooms: () => RoomSummary[], people?: Channel[]) => {body: () => Child, footer?: () => Child}} setup Its part of the setup sheet. Outside a room, `view` is undefined and `myRooms` lists my rooms, the latest first. `people` are those on this device who are in the room.
 * @property {(rooms: RoomSummary[], options: object, me: string, progress: {solved: number[]}) => Found | undefined} [roomFor] A room of mine to use instead of a new one.
 * @property {(myRooms: () => RoomSummary[], me: string, start: Start) => Child} [carryOn] Its button on the home screen, while something of mine is half done.
 * @property {(table: Table<V>, pointer: Pointer) => Play} play Called once for each round.
 * @property {(view: V, action: Action, player: string) => V} [predict] The view as my action will leave it, or the same view.
 * @property {(before: V, after: V) => number} [animationDelay] How long after my last act a change waits to show, in ms.
 * @property {(table: Table<V>, before: V) => void} [announceChanges] Says what changed within a round, in sounds and words.
 * @property {(table: Table<V>) => string} announcement What a screen reader hears as a round begins.
 * @property {(view: V) => boolean} [underWay] Whether the game has to end before the room can change its game or its players.
 * @property {(table: Table<V>) => Child} [seating] Its part of the People sheet.
 * @property {(record: R) => [title: string, outcome: string]} summary Its line in the list of past games.
 * @property {(replayed: Replayed<V, R>, channel: Channel, go: (step: number) => void) => Replay | Promise<Replay>} replay Builds a record's replay, and may call `go` to choose the step shown first.
 */

/** @type {Game<any, any>[]} */
export const GAMES = [];
/** @type {Game<any, any>} What `screens/unknown-game.js` registers. */
let fallback;

/**
 * @template {View} V
 * @template R
 * @param {Game<V, R>} game
 */
export function addGame(game) {
  if (game.name === "unknown") fallback = game;
  else GAMES.push(game);
}

/** @param {string} name The server may know more games than a page that was loaded before an upgrade. */
export const gameNamed = (name) => GAMES.find((game) => game.name === name) ?? fallback;

/** @param {View} view */
export const isUnderWay = (view) => Boolean(gameNamed(view.game).underWay?.(view));

/**
 * The room's members, without a house bot that only replies in an exercise.
 * @param {View} view
 */
export const shownMembers = (view) =>
  view.members.filter(({ level }) => !(level && gameNamed(view.game).exerciseName?.(view)));
