// What a person has achieved and drawn. The server keeps it, so it is the same on every screen and device.

import { attempt, redraw } from "../ui/dom.js";
import { device } from "../ui/storage.js";
import { Channel } from "./channel.js";
import { Refusal } from "./connection.js";
import { ownKey } from "./person.js";

/** @import {Connection} from "./connection.js" */
/** @import {Drawing} from "../types.js" */

// The server stores an achievement just after the move that earned it, and does not say when.
const STORED_WITHIN_MS = 300;

/** @type {WeakMap<Connection, Progress>} */
const followed = new WeakMap();

/**
 * A person's progress. From the first call on, it keeps itself up to date.
 * @param {Connection} connection
 */
export function progressOf(connection) {
  const progress = followed.get(connection) ?? new Progress(connection);
  followed.set(connection, progress);
  return progress;
}

/**
 * Refresh after a game has ended on the screen. The server sends no `changed` for a room that is joined.
 * @param {Connection} connection
 */
export const noteGameOver = (connection) => followed.get(connection)?.refreshSoon();

/**
 * The numbers of a booklet that are still to do, beginning at `from` and going round to the booklet's start.
 * @param {number[]} numbers
 * @param {number[]} done
 * @param {number} from
 */
export function toDo(numbers, done, from) {
  const left = numbers.filter((number) => !done.includes(number));
  return [...left.filter((number) => number >= from), ...left.filter((number) => number < from)];
}

/** @type {(drawing: Drawing) => string} A key that ignores the order of a drawing's options. */
export const drawingKey = ({ game, options }) => JSON.stringify([game, Object.entries(options).sort()]);

/** @type {(drawings: Drawing[], drawing: Drawing) => Drawing[]} */
const without = (drawings, drawing) => drawings.filter((each) => drawingKey(each) !== drawingKey(drawing));

class Progress {
  /** Whether the server has answered. Until then the lists are empty. */
  known = false;
  /** @type {number[]} The numbers solved in Walk the Dog's booklet. */
  solved = [];
  /** @type {number[]} The numbers solved in 4 Shore's booklet. */
  exercises = [];
  /** @type {string[]} The levels of the house bots that were beaten. */
  robots = [];
  /** @type {string[]} The daily challenges solved, such as "2026-12-25 starter". */
  dailies = [];

  /** @type {Drawing[]} */
  #drawings = [];
  #channel;
  #asked = 0;
  #answered = 0;
  #timer = 0;

  /** @param {Connection} connection */
  constructor(connection) {
    this.#channel = new Channel(connection);
    this.#channel.onWelcome = () => this.refresh();
    this.#channel.onNews = () => this.refreshSoon();
    if (connection.online) attempt(() => this.refresh());
    for (const drawing of this.#unsent) attempt(() => this.#send(drawing));
  }

  /** Call this before acting on the lists: another device may have added to them. */
  async refresh() {
    const nth = ++this.#asked;
    const { solved, exercises, robots, dailies = [], drawings = [] } = await this.#channel.request("progress", {});
    if (nth < this.#answered) return;
    this.#answered = nth;
    this.#drawings = drawings;
    Object.assign(this, { known: true, solved, exercises, robots, dailies });
    redraw();
  }

  refreshSoon() {
    this.#timer ||= setTimeout(() => {
      this.#timer = 0;
      if (this.#channel.connection.online) attempt(() => this.refresh());
    }, STORED_WITHIN_MS);
  }

  /**
   * My drawings for a game, the latest first.
   * @param {string} game
   */
  drawings(game) {
    const all = this.#unsent.reduce((others, each) => [each, ...without(others, each)], this.#drawings);
    return all.filter((each) => each.game === game);
  }

  /**
   * Save a drawing. It is stored on the device until the server has it, so a reload with no network loses nothing.
   * @param {Drawing} drawing
   * @param {Drawing} [replaced] A drawing to throw away once the server has the new one.
   */
  keep(drawing, replaced) {
    this.#unsent = [...without(this.#unsent, drawing), drawing];
    attempt(() => this.#send(drawing).then(() => replaced && this.throwAway(replaced)));
  }

  /** @param {Drawing} drawing */
  async throwAway(drawing) {
    await this.#channel.request("keep", { drawing, kept: false });
    this.#unsent = without(this.#unsent, drawing);
    await this.refresh();
  }

  /** @param {Drawing} drawing */
  async #send(drawing) {
    try {
      await this.#channel.request("keep", { drawing });
      await this.refresh();
    } catch (error) {
      // A busy or full server is asked again at the next visit.
      if (error instanceof Refusal && error.reason === "too-many-drawings")
        this.#unsent = without(this.#unsent, drawing);
      throw error;
    }
    this.#unsent = without(this.#unsent, drawing);
  }

  /** @returns {Drawing[]} */
  get #unsent() {
    return device.get(ownKey("unsent drawings", this.#channel.who), []);
  }

  set #unsent(drawings) {
    device.set(ownKey("unsent drawings", this.#channel.who), drawings);
  }
}
