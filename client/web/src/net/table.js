// A room as this device sees it: the server's view, with my own unanswered moves already in it.

import { attempt, redraw } from "../ui/dom.js";
import { replaceAddress } from "../ui/history.js";
import { dismissRefusal } from "../ui/notices.js";
import { device, tab } from "../ui/storage.js";
import { lastStep, rebase } from "./acts.js";
import { splitFragment } from "./addresses.js";
import { Channel } from "./channel.js";
import { Cancelled, connectionOf, GRACE_MS, Refusal } from "./connection.js";
import { DEPENDS_ON } from "./depends-on.js";
import { forgetSeen, noteSeen, seenByCode, seenRoom } from "./last-seen.js";
import { me, ownKey, people, randomId, switchTo } from "./person.js";
import { changeUnanswered, openTables, sendKeptMoves, unansweredIn } from "./unanswered.js";

/** @import {Action, Gesture, Presence, Push, View} from "../types.js" */
/** @import {Act} from "./acts.js" */
/** @import {Who} from "./person.js" */
/** @typedef {Omit<import("./channel.js").ByCode, "code">} Watching How to join without becoming a member. */
/**
 * @typedef {object} Listener
 * @property {(view: View, action: Action, player: string) => View} predict The view as an action will leave it.
 * @property {(before: View, after: View) => number} animationDelay How long after my last act a change should wait to show.
 * @property {(before: View | null, after: View) => void} changed
 * @property {(player: string, gesture: Gesture) => void} signalled
 * @property {() => void} left Called when I am no longer in the room.
 */

// Repeating one of these has a further effect. Any other act that is repeated before its answer is dropped.
const REPEATABLE = ["undo", "hint"];

/**
 * The id of the room that I entered by this code in this tab, if any.
 * @param {string} code
 */
export const roomEnteredBy = (code) => tab.get(ownKey(`entered by ${code}`), "");

/**
 * The person who plays with me in a room as "Two on this device", if there is one.
 * @param {string} room
 */
function companionIn(room) {
  const pair = device.get(`pair in ${room}`, /** @type {Who[]} */ ([]));
  return people().find(({ who }) => pair.includes(me) && pair.includes(who) && who !== me)?.who;
}

/** @template {View} [V=View] */
export class Table {
  /** @type {Omit<Presence, "type" | "room">} */
  presence = { here: [], watchers: 0, holding: {} };
  /** @type {unknown} Why this device is no longer in the room, if it is not. */
  ended = null;
  /** @type {Channel[]} One for each person on this device who is in the room. It is never empty. */
  channels = [];
  /** Whether the host is on this device and gets no recovery link yet, since a guest made them the host. */
  keyWithheld = false;

  #listener;
  /** @type {{version: number, view: View} | null} */
  #latest = null;
  /** @type {{version: number, view: View} | null} */
  #shown = null;
  /** @type {Act[]} */
  #acts = [];
  /** @type {Set<string>} The ids of the acts that this table has stored, or found stored. */
  #stored = new Set();
  #playCode = "";
  #actedAt = -Infinity;
  /** The version of the last view that was on screen with no sheet over it. Acts are sent with it. */
  #seen = 0;
  #closed = false;
  #hash = splitFragment().rest;
  /** The version that my last act made. Its update may not have arrived yet. */
  #newest = 0;
  /** @type {Promise<unknown>} The next act is sent when this has settled. */
  #lastSend;

  /**
   * @param {string | import("./channel.js").ByRoom} target A code, or one of a club's tables.
   * @param {Listener} listener
   * @param {Watching} [watching]
   * @param {boolean} [returning] Come back to the room as the member who was in it in this tab, or not at all.
   */
  constructor(target, listener, watching, returning) {
    this.#listener = listener;
    if (!watching) openTables.add(this);
    this.#lastSend = attempt(async () => {
      if (typeof target !== "string")
        return (await this.#addChannel(me).join(target)) && this.primary.member && this.#resendActs();
      return watching ? this.#addChannel(me).join({ code: target, ...watching }) : this.#join(target, returning);
    });
  }

  get ready() {
    return this.#shown !== null;
  }

  /** Read this only once `ready` is true. */
  get view() {
    return /** @type {V} */ (this.#shown?.view);
  }

  /** The version of `view`, without my unanswered moves. */
  get version() {
    return this.#shown?.version ?? 0;
  }

  get room() {
    return this.primary.room;
  }

  /** The person whom the screen calls "you". */
  get primary() {
    return this.channels[0];
  }

  /** @returns {Channel | undefined} */
  get secondary() {
    return this.channels[1];
  }

  get me() {
    return this.member(this.primary.player);
  }

  /** The host, if that is one of the people on this device. */
  get host() {
    return this.channelOf(this.view.host);
  }

  /** Whether a move is on the screen that the server should have answered by now. */
  get late() {
    return Boolean(this.#shown?.view.unsent) && performance.now() - this.#actedAt >= GRACE_MS;
  }

  /** The channels of the people on this device who have a seat. */
  get seated() {
    return this.channels.filter((channel) => this.member(channel.player)?.seat);
  }

  /** The members whose place can be asked for or given: neither a house bot nor anyone on this device. */
  get others() {
    return this.view.members.filter(({ player, level }) => !level && !this.channelOf(player));
  }

  /** Who on this device may decide what is played: the host, or someone with a seat. A club may decide it instead. */
  get decider() {
    const { club } = this.view;
    return club && (club.closed || club.kind !== "challenge") ? undefined : (this.host ?? this.seated[0]);
  }

  /** Whether the address bar still names this room. */
  get isInAddress() {
    return splitFragment().rest === this.#hash;
  }

  /** @param {string | undefined} player */
  member(player) {
    return this.view.members.find((member) => member.player === player);
  }

  /** @param {string | undefined} player */
  channelOf(player) {
    return this.channels.find((channel) => channel.player === player);
  }

  /** @param {string | null} seat */
  channelAt(seat) {
    return this.seated.find((channel) => this.member(channel.player)?.seat === seat);
  }

  /** @param {string} player */
  isAway(player) {
    // Until the first presence push, nobody is known to be away.
    return this.presence.here.length + this.presence.watchers > 0 && !this.presence.here.includes(player);
  }

  /** The user can see the current view, so the next act is sent with its version. */
  markSeen() {
    this.#seen = this.version;
  }

  /**
   * Acts go out one at a time, in order. They are stored until answered, so that a reload loses none.
   * @param {Action} action
   * @param {Channel} [channel]
   * @param {number} [seen] For an act that the page sends right after another: the version that the other made.
   * @returns {Promise<number>} The version that it made.
   */
  async act(action, channel = this.primary, seen = this.#seen) {
    const { who, player } = channel;
    const last = this.#acts[this.#acts.length - 1];
    const repeated = last && !last.done && last.who === who && JSON.stringify(last.action) === JSON.stringify(action);
    if (repeated && !REPEATABLE.includes(action.type)) throw new Cancelled();
    dismissRefusal();
    const undoing = action.type === "undo";
    /** @type {Act} */
    const act = {
      id: randomId(),
      who,
      action,
      version: DEPENDS_ON.has(action.type) ? seen : undefined,
      foreseen: undoing || this.#listener.predict(this.view, action, player) !== this.view,
      undoes: undoing ? lastStep(this.#acts)?.id : undefined,
    };
    for (const earlier of this.#acts) rebase(act, earlier);
    if (!this.late) this.#actedAt = performance.now();
    setTimeout(redraw, GRACE_MS + 1);
    return this.#enqueue(act);
  }

  async leave() {
    try {
      await this.act({ type: "leave" });
    } catch (error) {
      // The `left` push can arrive before the reply, and cancels the request.
      if (this.ended !== "left") throw error;
    }
  }

  /** @param {Gesture} gesture */
  signal(gesture) {
    if (this.primary.member) this.primary.connection.send("signal", { room: this.room, gesture });
  }

  /** The room's codes. The play code goes into the address bar, where a recovery code must not stay. */
  async invitation(channel = this.primary) {
    const invitation = await channel.request("invite", { room: this.room });
    this.#playCode = invitation.codes.play;
    this.#noteSeen();
    if (this.ready && channel === this.host) this.keyWithheld = !invitation.recovery;
    // The address may name another room already, whose `hashchange` has yet to come.
    if (this.isInAddress) {
      replaceAddress([invitation.codes.play, splitFragment().place].filter(Boolean).join("&"));
      tab.set(ownKey(`entered by ${invitation.codes.play}`), this.room);
      this.#hash = splitFragment().rest;
    }
    return invitation;
  }

  /** @param {Who} who */
  async addSecondPerson(who) {
    const { codes } = await this.invitation();
    if (this.secondary || !(await this.#addChannel(who).join({ code: codes.play }))) return;
    device.set(`pair in ${this.room}`, [me, who]);
  }

  close() {
    this.#closed = true;
    for (const channel of this.channels) channel.close();
    openTables.delete(this);
    sendKeptMoves();
  }

  /**
   * @param {string} code
   * @param {boolean} [returning]
   */
  async #join(code, returning) {
    // The code would make a new member of someone who has left, or whose seat has moved. The room's id does not.
    const { unreachable } = connectionOf();
    const room = (returning && roomEnteredBy(code)) || (unreachable && seenByCode(code)?.room);
    const joining = this.#addChannel(me).join(room ? { room } : { code });
    setTimeout(() => attempt(() => this.#showLastSeen(code)), unreachable ? 0 : GRACE_MS);
    await joining;
    if (this.#closed || !this.primary.member) return;
    this.#addCompanion();
    tab.set(ownKey(`entered by ${code}`), this.room);
    tab.set(ownKey(`left ${this.room}`), "");
    attempt(() => this.invitation());
    this.#resendActs();
  }

  #addCompanion() {
    const companion = companionIn(this.room);
    if (companion && !this.secondary) this.#addChannel(companion).join({ room: this.room });
  }

  /** @param {string} code While the server is away, an act waits behind the join, with the version of this view. */
  #showLastSeen(code) {
    const [seen, { connection }] = [seenByCode(code), this.primary];
    if (!seen?.view || this.#latest || this.#closed || connection.online) return;
    this.primary.room = seen.room;
    tab.set(ownKey(`entered by ${code}`), seen.room);
    this.#latest = { version: seen.version ?? 0, view: seen.view };
    connection.standStillAt(seen.seenAt);
    this.#addCompanion();
    this.#resendActs();
    this.#show();
  }

  #noteSeen() {
    if (!this.#latest || !this.#playCode || this.#closed) return;
    const [{ version, view }, { connection, player, actedAt }, before] = [
      this.#latest,
      this.primary,
      seenRoom(this.room),
    ];
    const { game, phase, members, host } = view;
    // A room that was only tried out is in no list.
    if (view.club || game === "club" || (before ? before.version === version : !actedAt && members.length < 2)) return;
    const seat = members.find((member) => member.player === player)?.seat;
    const my_turn = Boolean(seat) && "turn" in view && view.turn === seat && !view.exercise;
    const state = { game, phase, members, host, my_turn, waiting: my_turn ? ["turn"] : [], view, version };
    noteSeen(connection, { ...before, ...state, room: this.room, code: this.#playCode, active: connection.serverTime });
  }

  #resendActs() {
    for (const act of unansweredIn(this.room)) {
      if (!this.#acts.some(({ id }) => id === act.id)) attempt(() => this.#enqueue(act));
    }
  }

  /** @param {Who} who */
  #channelFor(who) {
    return this.channels.find((channel) => channel.who === who);
  }

  /** @param {Who} who */
  #addChannel(who) {
    const channel = new Channel(connectionOf(who));
    channel.onRefused = (refusal) => this.#removeChannel(channel, refusal);
    channel.onPush = (push) => {
      if (push.type === "left") this.#removeChannel(channel, push.reason);
      else if (channel === this.primary) this.#receive(push);
    };
    this.channels.push(channel);
    return channel;
  }

  /**
   * @param {Channel} channel
   * @param {Refusal | string} why A refusal, or the reason of a `left` push.
   */
  #removeChannel(channel, why) {
    const { room } = this;
    const companion = companionIn(room);
    channel.close();
    if (companion) device.remove(`pair in ${room}`);
    if (channel !== this.primary) {
      this.channels = [this.primary];
      return attempt(() => why instanceof Refusal && Promise.reject(why));
    }
    this.#listener.left();
    const notAMember = why instanceof Refusal && why.reason === "not-a-member";
    this.ended = notAMember ? tab.get(ownKey(`left ${room}`), "") || "gone" : why;
    if (typeof why === "string") tab.set(ownKey(`left ${room}`), why);
    changeUnanswered(room, () => []);
    forgetSeen(room);
    this.close();
    // If two shared this device, the other one plays on.
    if (companion && why !== "deleted" && why !== "expired") switchTo(companion, location.hash);
    redraw();
  }

  /** @param {Act} act */
  async #enqueue(act) {
    this.#storeActs([...this.#acts, act]);
    const answer = this.#lastSend.then(() => this.#send(act));
    this.#lastSend = answer.catch(() => {});
    try {
      act.done = (await answer)?.version ?? 0;
      this.#newest = Math.max(this.#newest, act.done);
      if (act.foreseen && act.done === this.#seen + 1) this.#seen = act.done;
      // An act that has been sent must not change, as it may be sent again under the same id.
      for (const later of this.#acts) if (later.since === undefined) rebase(later, act);
      return act.done;
    } catch (error) {
      // The user is told that the table has changed, so a second try from an open sheet means the current view.
      if (error instanceof Refusal && error.code === "stale") this.markSeen();
      // Drop a queued undo of this refused act, as it would take back an older step.
      if (!this.#closed) this.#acts = this.#acts.filter(({ undoes }) => undoes !== act.id);
      throw error;
    } finally {
      // After closing, an unanswered act stays stored, and is sent again.
      if (!this.#closed) this.#storeActs(this.#acts.filter((each) => each !== act || act.done));
    }
  }

  /** @param {Act} act */
  #send(act) {
    const stored = unansweredIn(this.room).find(({ id }) => id === act.id);
    // Another tab may have sent it, or have had its answer.
    if (this.#closed || !stored || !this.#acts.includes(act)) throw new Cancelled();
    if (stored.since !== undefined) Object.assign(act, stored);
    // Set once, so that the server can refuse a repeat that arrives after the receipt has been dropped.
    act.since ??= Math.max(this.#newest, this.#latest?.version ?? 0);
    this.#storeActs(this.#acts);
    const { id, who, action, version, since } = act;
    return this.#channelFor(who)?.request("act", { room: this.room, action, version, since }, id);
  }

  /** @param {Act[]} acts */
  #storeActs(acts) {
    this.#acts = acts;
    changeUnanswered(this.room, (stored) => {
      const mine = new Map(acts.map((act) => [act.id, act]));
      const added = acts.filter(({ id }) => !this.#stored.has(id) && !stored.some((each) => each.id === id));
      const staying = stored.filter(({ id }) => (mine.has(id) ? !mine.get(id)?.done : !this.#stored.has(id)));
      for (const { id } of acts) this.#stored.add(id);
      // An act that has been sent must not change.
      return [...staying.map((act) => (act.since === undefined && mine.get(act.id)) || act), ...added];
    });
    this.#show();
  }

  /** @param {Push} push */
  #receive(push) {
    if (push.type === "presence") this.presence = push;
    else if (push.type === "signalled" && this.ready) this.#listener.signalled(push.player, push.gesture);
    else if (push.type === "update") {
      const { member, player } = this.primary;
      // A member who asked for a watcher's views gets no `left` push when their place goes to someone else.
      if (member && this.ready && this.me && !push.view.members.some((each) => each.player === player))
        return this.#removeChannel(this.primary, this.host ? "moved" : "gone");
      this.#latest = push;
      this.#noteSeen();
      this.#show();
    }
  }

  #show() {
    if (!this.#latest || this.#closed) return;
    const { version } = this.#latest;
    // An act stays predicted until the view holds it, whichever of the reply and the update comes first.
    this.#acts = this.#acts.filter((act) => !act.done || act.done > version);
    const kept = this.#acts.filter(({ id }) => !this.#acts.some(({ undoes }) => undoes === id));
    const view = kept.reduce(
      (before, act) => this.#listener.predict(before, act.action, this.#channelFor(act.who)?.player ?? ""),
      this.#latest.view,
    );
    const before = this.#shown?.view ?? null;
    const animationDelay = before ? this.#listener.animationDelay(before, view) : 0;
    const waited = performance.now() - this.#actedAt;
    if (waited < animationDelay) {
      setTimeout(() => attempt(() => this.#show()), animationDelay - waited);
      return;
    }
    this.#shown = { version, view };
    if (view !== before) this.#listener.changed(before, view);
    redraw();
  }
}
