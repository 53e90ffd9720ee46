// One screen's use of a shared connection: its requests, and the room that it has joined, if any.

import { Cancelled, Refusal } from "./connection.js";
import { randomId, recall } from "./person.js";

/** @import {Changed, News, Push, Requests} from "../types.js" */

/** @typedef {{code: string, watch?: boolean, watch_code_only?: boolean}} ByCode */
/** @typedef {{room: string, watch?: boolean}} ByRoom With `watch`, it can name any table of a joined club. */

export class Channel {
  room = "";
  /** False for a watcher, who joined by the watch code or only to watch. */
  member = false;
  /** The `performance.now` of this channel's last act, or 0. */
  actedAt = 0;
  /** Whether this person is a guest who had done nothing in the room before. */
  newcomer = false;
  /** @type {(push: Push) => void} Gets the pushes of `room`. */
  onPush = () => {};
  /** @type {(push: News | Changed) => void} Gets `news` and `changed`, which are about any of this person's rooms. */
  onNews = () => {};
  /** @type {(refusal: Refusal) => void} Called when `join` is refused, also after a reconnect. */
  onRefused = () => {};
  /** @type {() => unknown} Called after each reconnect, before any request is sent again. */
  onWelcome = () => this.rejoin();

  /** @type {ByCode | ByRoom | undefined} */
  #joinedBy;
  #wantsWatchersViews = false;

  /** @param {import("./connection.js").Connection} connection */
  constructor(connection) {
    this.connection = connection;
    this.who = connection.who;
    connection.channels.add(this);
  }

  /** The player's id. Until the welcome, it is the stored one from last time. */
  get player() {
    return this.connection.player || recall(this.who, "player");
  }

  /**
   * @template {keyof Requests} K
   * @param {K} type
   * @param {Requests[K][0]} fields
   * @returns {Promise<Requests[K][1]>}
   */
  request(type, fields, id = randomId()) {
    if (!this.connection.channels.has(this)) return Promise.reject(new Cancelled());
    if (type === "act") this.actedAt = performance.now();
    return this.connection.request(this, { type, id, ...fields });
  }

  /** @param {ByCode | ByRoom} target */
  async join(target) {
    if ("code" in target) this.#joinedBy = target;
    else [this.room, this.#joinedBy] = [target.room, this.#joinedBy ?? target];
    try {
      const joined = await this.request("join", target);
      if (!this.member) this.newcomer = joined.newcomer ?? false;
      ({ room: this.room, member: this.member } = joined);
      if (this.#wantsWatchersViews) this.#watch();
      return true;
    } catch (refusal) {
      if (refusal instanceof Refusal) this.onRefused(refusal);
      return false;
    }
  }

  /** Join again, which makes the server push the room's view and presence. */
  rejoin() {
    return this.room && this.join(this.member || !this.#joinedBy ? { room: this.room } : this.#joinedBy);
  }

  /** @param {boolean} wanted Whether to get the smaller views of a watcher. A member can still act. */
  askForWatchersViews(wanted) {
    if (!this.member || wanted === this.#wantsWatchersViews) return;
    this.#wantsWatchersViews = wanted;
    if (wanted) this.#watch();
    else this.rejoin();
  }

  /** This needs no retry: if it fails, a member's views keep coming, and they hold all that a watcher's do. */
  #watch() {
    this.connection.send("join", { room: this.room, watch: true });
  }

  close() {
    this.connection.release(this);
  }
}

/**
 * Send a single request that belongs to no screen.
 * @template {keyof Requests} K
 * @param {import("./connection.js").Connection} connection
 * @param {K} type
 * @param {Requests[K][0]} fields
 * @param {string} [id]
 */
export function ask(connection, type, fields, id) {
  const channel = new Channel(connection);
  return channel.request(type, fields, id).finally(() => channel.close());
}
