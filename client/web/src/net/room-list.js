// All my rooms, kept up to date: `changed` names a room, and only that one is listed again.

import { noteListed } from "./last-seen.js";

/** @import {RoomSummary} from "../types.js" */

// With more changes than this at once, listing every room takes fewer requests.
const MOST_LISTED_SINGLY = 10;

/**
 * My rooms and clubs, from all pages of the list.
 * @param {import("./channel.js").Channel} channel
 * @param {{room?: string, views?: boolean}} fields With `room`, only that one.
 */
export async function listRooms(channel, fields) {
  const rooms = [];
  /** @type {string | null} */
  let after = null;
  do {
    /** @type {import("../types.js").Rooms} */
    const page = await channel.request("list-rooms", { ...fields, after, clubs: true });
    rooms.push(...page.rooms);
    after = page.after;
  } while (after);
  if (fields.views) noteListed(channel.connection, rooms, fields.room);
  return rooms;
}

export class RoomList {
  /** @type {Map<string, RoomSummary>} */
  rooms = new Map();
  /** Whether all rooms have been listed at least once. */
  complete = false;

  #channel;
  #onChange;
  /** @type {Set<string>} */
  #changed = new Set();
  #allChanged = false;
  /** @type {Promise<void> | null} */
  #loading = null;

  /**
   * @param {import("./channel.js").Channel} channel
   * @param {() => void} onChange
   */
  constructor(channel, onChange) {
    this.#channel = channel;
    this.#onChange = onChange;
    channel.onWelcome = () => this.refresh();
    channel.onNews = ({ room }) => this.refresh(room);
  }

  /**
   * One request is under way at a time, so an old answer never overwrites a newer one, and a burst of changes costs two.
   * @param {string} [room] Without one, all rooms.
   */
  refresh(room) {
    if (room) this.#changed.add(room);
    else this.#allChanged = true;
    this.#loading ??= this.#load();
    return this.#loading;
  }

  async #load() {
    try {
      while (this.#allChanged || this.#changed.size) {
        const [room] = this.#allChanged || this.#changed.size > MOST_LISTED_SINGLY ? [] : this.#changed;
        if (room) this.#changed.delete(room);
        else this.#changed.clear();
        this.#allChanged = false;
        const listed = await listRooms(this.#channel, { room, views: true });
        if (room) this.rooms.delete(room);
        else this.rooms.clear();
        for (const summary of listed) this.rooms.set(summary.room, summary);
        this.complete ||= !room;
        this.#onChange();
      }
    } catch (error) {
      // The next refresh lists all rooms, to catch up on what was missed.
      this.#allChanged = true;
      throw error;
    } finally {
      this.#loading = null;
    }
  }
}
