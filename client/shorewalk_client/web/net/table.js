// A room as this device sees it: the server's view, with my own unanswered moves already in it.

import { attempt, redraw } from "../kit/dom.js";
import { device, tab } from "../kit/shelf.js";
import { lastStep, rebase } from "./acts.js";
import { DEPENDS_ON } from "./depends-on.js";
import { CALM_MS, Closed, Refusal } from "./link.js";
import { randomId } from "./person.js";
import { Visit } from "./visit.js";

/** @import {Action, Gesture, Presence, Push, View} from "../wire.js" */
/** @import {Act} from "./acts.js" */
/**
 * @typedef {object} Listener
 * @property {(view: View, action: Action, player: string) => View} foresee The view as an action will leave it.
 * @property {(before: View, after: View) => number} breath How long after my last act a change should wait to show.
 * @property {(before: View | null, after: View) => void} changed
 * @property {(player: string, gesture: Gesture) => void} signalled
 * @property {() => void} ended
 */

// Each of these does more when it is done again. Any other act that is repeated before its answer is impatience.
const REPEATABLE = ["undo", "hint"];

/**
 * Remember whether this device's second person is in a room.
 * @param {string} room
 * @param {boolean} present
 */
export const noteGuest = (room, present) => device.set(`guest in ${room}`, present);

/** @template {View} [V=View] */
export class Table {
  /** @type {Presence} */
  presence = { here: [], watchers: 0, holding: {} };
  /** @type {unknown} Why this device is no longer in the room, if it is not. */
  ended = null;
  /** @type {Visit | null} A second person on this device. */
  guest = null;

  #listener;
  /** @type {{version: number, view: View} | null} */
  #latest = null;
  /** @type {{version: number, view: View} | null} */
  #shown = null;
  /** @type {Act[]} */
  #acts = [];
  #actedAt = -Infinity;
  /** The version of the last view that no sheet covered. */
  #seen = 0;
  #closed = false;
  /** The version that my last act made, which an update may not have brought yet. */
  #newest = 0;
  /** @type {Promise<unknown>} */
  #line;

  /**
   * @param {string} code
   * @param {Listener} listener
   */
  constructor(code, listener) {
    this.#listener = listener;
    const ended = (/** @type {unknown} */ why) => {
      this.ended = why;
      this.close();
      tab.set(`acts in ${this.room}`, []);
      listener.ended();
      redraw();
    };
    this.owner = new Visit("owner", (push) => this.#told(push), ended);
    this.#line = attempt(async () => (await this.owner.enter({ code })) && this.#settleIn());
  }

  get ready() {
    return this.#shown !== null;
  }

  /** Only to be read once `ready`. */
  get view() {
    return /** @type {V} */ (this.#shown?.view);
  }

  get room() {
    return this.owner.room;
  }

  get link() {
    return this.owner.link;
  }

  get me() {
    return this.member(this.owner.player);
  }

  /** The host, if that is one of the people on this device. */
  get host() {
    return this.visitOf(this.view.host);
  }

  /** Whether a move is on the screen that the server should have answered by now. */
  get late() {
    return Boolean(this.#shown?.view.unsent) && performance.now() - this.#actedAt >= CALM_MS;
  }

  /** Those on this device who have a seat. */
  get seated() {
    return [this.owner, this.guest ?? []].flat().filter((visit) => this.member(visit.player)?.seat);
  }

  /** Who on this device may decide what is played: the host, or someone with a seat. */
  get chooser() {
    return this.host ?? this.seated[0];
  }

  /** @param {string | undefined} player */
  member(player) {
    return this.view.members.find((member) => member.player === player);
  }

  /** @param {string | undefined} player */
  visitOf(player) {
    return [this.owner, this.guest ?? []].flat().find((visit) => visit.player === player);
  }

  /** @param {string | null} seat */
  visitAt(seat) {
    return this.seated.find((visit) => this.member(visit.player)?.seat === seat);
  }

  /** @param {string} player */
  isAway(player) {
    // Until the first word of presence, nobody is known to be away.
    return this.presence.here.length + this.presence.watchers > 0 && !this.presence.here.includes(player);
  }

  /** The view is in plain sight, so the next act is chosen on it. */
  noteSeen() {
    this.#seen = this.#shown?.version ?? 0;
  }

  /**
   * Acts go out one at a time, in order. They are kept in the tab until answered, so that a reload loses none.
   * @param {Action} action
   * @param {Visit} [visit]
   * @param {number} [seen] For an act that follows from another by itself: the version that the other made.
   * @returns {Promise<number>} The version that it made.
   */
  async act(action, visit = this.owner, seen = this.#seen) {
    const { who, player } = visit;
    const last = this.#acts[this.#acts.length - 1];
    const repeated = last && !last.done && last.who === who && JSON.stringify(last.action) === JSON.stringify(action);
    if (repeated && !REPEATABLE.includes(action.type)) throw new Closed();
    const undoing = action.type === "undo";
    /** @type {Act} */
    const act = {
      id: randomId(),
      who,
      action,
      version: DEPENDS_ON.has(action.type) ? seen : undefined,
      foreseen: undoing || this.#listener.foresee(this.view, action, player) !== this.view,
      undoes: undoing ? lastStep(this.#acts)?.id : undefined,
    };
    for (const earlier of this.#acts) rebase(act, earlier);
    if (!this.late) this.#actedAt = performance.now();
    setTimeout(redraw, CALM_MS + 1);
    return this.#queue(act);
  }

  /** @param {Gesture} gesture */
  signal(gesture) {
    if (this.owner.member) this.link.whisper("signal", { room: this.room, gesture });
  }

  /** The room's codes. The play code goes into the address bar, where a used-up seat code must not stay. */
  async invitation(visit = this.owner) {
    const invitation = await visit.link.request("invite", { room: this.room });
    history.replaceState(history.state, "", `#${invitation.codes.play}`);
    return invitation;
  }

  /** Seat a second person on this device. */
  async welcomeGuest() {
    const { codes } = await this.invitation();
    const entered = await this.#newGuest().enter({ code: codes.play });
    noteGuest(this.room, entered);
  }

  close() {
    this.#closed = true;
    this.link.close();
    this.guest?.link.close();
  }

  #settleIn() {
    if (!this.owner.member) return;
    attempt(() => this.invitation());
    if (device.get(`guest in ${this.room}`, false)) this.#newGuest().enter({ room: this.room });
    for (const act of tab.get(`acts in ${this.room}`, this.#acts)) attempt(() => this.#queue(act));
  }

  #newGuest() {
    this.guest?.link.close();
    const guest = new Visit("guest", redraw, (why) => {
      guest.link.close();
      this.guest = null;
      noteGuest(this.room, false);
      attempt(() => why instanceof Error && Promise.reject(why));
    });
    this.guest = guest;
    return guest;
  }

  /** @param {Act} act */
  async #queue(act) {
    this.#keep([...this.#acts, act]);
    const answer = this.#line.then(() => this.#send(act));
    this.#line = answer.catch(() => {});
    try {
      act.done = (await answer)?.version ?? 0;
      this.#newest = Math.max(this.#newest, act.done);
      if (act.foreseen && act.done === this.#seen + 1) this.#seen = act.done;
      // One that has been sent must stay the same request.
      for (const later of this.#acts) if (later.since === undefined) rebase(later, act);
      return act.done;
    } catch (error) {
      // The reader is told to look again, so a second try from an open sheet is meant for the present view.
      if (error instanceof Refusal && error.code === "stale") this.noteSeen();
      // With nothing of its own to take back, the undo would take back an older step.
      if (!this.#closed) this.#acts = this.#acts.filter(({ undoes }) => undoes !== act.id);
      throw error;
    } finally {
      // One who leaves the screen with an act unanswered finds it again on coming back.
      if (!this.#closed) this.#keep(this.#acts.filter((each) => each !== act || act.done));
    }
  }

  /** @param {Act} act */
  #send(act) {
    if (this.#closed || !this.#acts.includes(act)) throw new Closed();
    // Fixed at the first sending, so that the server can refuse a copy which outlives its receipt.
    act.since ??= Math.max(this.#newest, this.#latest?.version ?? 0);
    this.#keep(this.#acts);
    const { id, who, action, version, since } = act;
    return this[who]?.link.request("act", { room: this.room, action, version, since }, id);
  }

  /** @param {Act[]} acts */
  #keep(acts) {
    this.#acts = acts;
    const unanswered = acts.filter((act) => !act.done);
    tab.set(`acts in ${this.room}`, unanswered);
    this.#show();
  }

  /** @param {Push} push */
  #told(push) {
    if (push.type === "presence") this.presence = push;
    else if (push.type === "signalled" && this.ready) this.#listener.signalled(push.player, push.gesture);
    else if (push.type === "update") {
      this.#latest = push;
      this.#show();
    }
  }

  #show() {
    if (!this.#latest || this.#closed) return;
    const { version } = this.#latest;
    // An act stays foreseen until the view holds it, whichever of the reply and the update comes first.
    this.#acts = this.#acts.filter((act) => !act.done || act.done > version);
    const kept = this.#acts.filter(({ id }) => !this.#acts.some(({ undoes }) => undoes === id));
    const view = kept.reduce(
      (before, act) => this.#listener.foresee(before, act.action, this[act.who]?.player ?? ""),
      this.#latest.view,
    );
    const before = this.#shown?.view ?? null;
    const breath = before ? this.#listener.breath(before, view) : 0;
    const waited = performance.now() - this.#actedAt;
    if (waited < breath) {
      setTimeout(() => attempt(() => this.#show()), breath - waited);
      return;
    }
    this.#shown = { version, view };
    if (view !== before) this.#listener.changed(before, view);
    redraw();
  }
}
