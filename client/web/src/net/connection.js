// One person's websocket, which all screens and rooms share. It reconnects by itself, and then sends each unanswered
// request again under the same id.

import { attempt, redraw } from "../ui/dom.js";
import { isServerUp, openSocket } from "./addresses.js";
import {
  animalFor,
  chosenName,
  deviceLabel,
  dropPerson,
  me,
  nameListeners,
  randomId,
  recall,
  remember,
  tokenOf,
  unsentName,
} from "./person.js";

/** @import {ErrorReply, Requests} from "../types.js" */
/** @import {Channel} from "./channel.js" */
/** @import {Who} from "./person.js" */
/** @typedef {{type: string, frame: string, early: boolean, channel: Channel, resolve: (reply: any) => void, reject: (error: Error) => void}} Pending */

// Id prefixes, by which the replies to these requests are recognised.
const HELLO = "hello ";
const PART = "part ";
const ANIMAL = "animal ";
const TICK_MS = 500;
const PING_AFTER_MS = 5000;
const PONG_WITHIN_MS = 7000;
const WELCOME_WITHIN_MS = 15_000;
const PONG_AFTER_WAKING_MS = 700;
const LONGEST_BACKOFF_MS = 3000;
// While the websocket gets no answer, a plain HTTP request checks this often whether the server is up.
const PROBE_EVERY_MS = 3000;
// An outage shorter than this is not shown.
export const GRACE_MS = 1200;
// If a busy server asks for a longer wait than this, only `act`, `open` and `join` wait. Other requests fail.
const LONGEST_RETRY_SECONDS = 3;

export class Refusal extends Error {
  /** @param {ErrorReply} reply */
  constructor(reply) {
    super(reply.message);
    this.code = reply.code;
    this.reason = reply.reason;
    this.retryAfter = reply.retry_after;
  }
}

/** The request was given up on purpose, as when its channel is closed. The user is not told. */
export class Cancelled extends Error {}

/** @type {Map<Who, Connection>} */
const connections = new Map();

/**
 * A person's connection, which is opened on first use and lasts as long as the page.
 * @param {Who} who
 * @param {WebSocket} [socket]
 */
export function connectionOf(who = me, socket = undefined) {
  const connection = connections.get(who) ?? new Connection(who, { socket });
  connections.set(who, connection);
  return connection;
}

export class Connection {
  online = false;
  /** True once the server has been out of reach, or unable to answer, for long enough to notice. */
  unreachable = false;
  /** True while the server answers plain requests and no websocket, as behind some schools' proxies. */
  blocked = false;
  player = "";
  /** Whether the server has a name that this person chose. */
  renamed = false;
  /** Whether this person had a key at the last welcome. */
  hasKey = false;
  /** The server's key for Web Push, unless that is switched off. */
  pushKey = "";
  /** The server's public URL, with which links to rooms begin. */
  address = new URL(".", location.href).href;
  /**
   * What a private server lets this person do.
   * @type {Pick<Requests["hello"][1], "uninvited" | "owner" | "owner_name">}
   */
  access = {};
  /** @type {(refusal: Refusal) => void} Called if the server's owner has shut this person out, which ends the connection. */
  onShutOut = (refusal) => {
    for (const channel of this.channels) channel.onRefused(refusal);
  };
  /** Called if the token is no longer this person, which ends the connection. */
  onSignedOut = () => {
    dropPerson(this.who);
    for (const channel of this.channels) channel.onPush({ type: "left", room: channel.room, reason: "left" });
  };
  /** @type {Set<Channel>} */
  channels = new Set();

  /** @type {Set<string>} The rooms that this socket has joined. */
  #joined = new Set();
  /** The chosen name at the time of the last hello. */
  #name = "";
  /** The name in the last `rename`, and that request's id. */
  #renaming = { name: "", id: "" };
  #closing = new AbortController();
  #newToken;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<string, Pending>} */
  #pending = new Map();
  /** @type {Set<string>} */
  #delayed = new Set();
  #serverOffset = Date.now() - performance.now();
  /** @type {number | null} The server's time when the connection was lost, until a fresh view has come. */
  #lostAt = null;
  #deviceOffset = Date.now() - performance.now();
  #failures = 0;
  #receivedAt = 0;
  /** When the last message came or the last probe went, and how many probes in a row have found the server up. */
  #probe = { at: performance.now(), passed: 0 };
  #healthyAt = performance.now();
  /** When to replace the socket: the deadline for a reply, or the end of the pause after a failure. */
  #reconnectAt = Infinity;

  /**
   * @param {Who} who
   * @param {{socket?: WebSocket, newToken?: string}} given `socket` was opened earlier, and has not been used. `newToken` is a token that will redeem a key or a link, so nothing is stored about it yet.
   */
  constructor(who, { socket, newToken } = {}) {
    this.who = who;
    this.#newToken = newToken;
    const { signal } = this.#closing;
    for (const event of ["visibilitychange", "online", "pageshow"]) {
      addEventListener(event, () => this.#onWake(), { signal });
    }
    const ticking = setInterval(() => this.#tick(), TICK_MS);
    const onChosen = () => this.online && (recall(who, "unsent animal") ? this.#hello() : this.#updateName());
    nameListeners.add(onChosen);
    signal.onabort = () => {
      clearInterval(ticking);
      nameListeners.delete(onChosen);
    };
    this.#connect(socket);
  }

  /** The server's time, in ms since 1970. It is frozen while `outdated`, as the game's clocks may have stopped. */
  get now() {
    return this.#lostAt ?? this.serverTime;
  }

  /** The server's time, which unlike `now` keeps running while the connection is lost. */
  get serverTime() {
    return performance.now() + this.#serverOffset;
  }

  /** Whether the last view came over a connection that has been lost since. */
  get outdated() {
    return this.#lostAt !== null;
  }

  /** @param {number} time The server's time when the stored view that is now shown was seen. */
  standStillAt(time) {
    this.#lostAt = time;
  }

  /**
   * Use `Channel.request`, which knows each request's fields.
   * @param {Channel} channel
   * @param {{type: string, id: string, code?: string | null, watch?: boolean, watch_code_only?: boolean}} request
   * @returns {Promise<any>}
   */
  request(channel, request) {
    return new Promise((resolve, reject) => {
      const frame = JSON.stringify(request);
      // Only the welcome shows who the token is. `open` and watching change nothing, so they need not wait for it.
      const early = request.type === "open" || Boolean(request.code && (request.watch || request.watch_code_only));
      // A room that opens takes over a kept move that is already on its way.
      this.#pending.get(request.id)?.reject(new Cancelled());
      this.#pending.set(request.id, { type: request.type, frame, early, channel, resolve, reject });
      if (!this.online && !(early && this.#socket?.readyState === WebSocket.OPEN)) return;
      if (this.online) this.#updateName();
      this.#socket?.send(frame);
    });
  }

  /**
   * Send a message if online, with no retry and no wait for a reply.
   * @param {"join" | "signal" | "ping" | "part" | "listen" | "rename" | "choose-animal" | "seen"} type
   * @param {object} fields
   */
  send(type, fields = {}) {
    if (this.online) this.#socket?.send(JSON.stringify({ type, id: randomId(), ...fields }));
  }

  /** Learn the name that the server has for me. Another device may have changed it, or it may have come back with a seat. */
  refreshName() {
    if (this.online) this.#hello();
  }

  /** Close the connection for good, and cancel its unanswered requests. */
  close() {
    this.#closing.abort();
    this.#disconnect();
    for (const request of this.#pending.values()) request.reject(new Cancelled());
  }

  /**
   * Cancel a channel's unanswered requests, and part from its room.
   * @param {Channel} channel
   */
  release(channel) {
    this.channels.delete(channel);
    for (const [id, request] of this.#pending) {
      if (request.channel !== channel) continue;
      this.#pending.delete(id);
      this.#delayed.delete(id);
      request.reject(new Cancelled());
    }
    if (this.#joined.has(channel.room)) this.#partUnused([channel.room]);
  }

  /** @param {string} room */
  #channelsIn(room) {
    return [...this.channels].filter((channel) => channel.room === room);
  }

  /** Part from the rooms that no channel uses. Each tick repeats this, since a join can be answered after its channel closed. */
  #partUnused(rooms = [...this.#joined]) {
    // A join by code may turn out to be for the same room, and a part sent after it would undo it.
    if ([...this.#pending.values()].some(({ type }) => type === "join")) return;
    for (const room of rooms) if (!this.#channelsIn(room).length) this.send("part", { id: PART + room, room });
  }

  /** @param {WebSocket} [early] */
  #connect(early) {
    const socket = early && early.readyState <= WebSocket.OPEN ? early : openSocket();
    this.#socket = socket;
    this.#receivedAt = performance.now();
    this.#reconnectAt = performance.now() + WELCOME_WITHIN_MS;
    socket.onopen = () => this.#hello();
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = () => this.#reconnectLater();
    if (socket === early && socket.readyState === WebSocket.OPEN) this.#hello();
  }

  #reconnect() {
    this.#disconnect();
    this.#connect();
  }

  #reconnectLater() {
    this.#disconnect();
    // The jitter keeps a whole class of tablets from coming back in the same instant.
    this.#reconnectAt =
      performance.now() + Math.min(LONGEST_BACKOFF_MS, 200 * 2 ** this.#failures++) * (0.5 + Math.random() / 2);
  }

  #disconnect() {
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
    this.#joined.clear();
    if (this.online) [this.#lostAt, this.#probe.at] = [this.now, performance.now()];
    this.online = false;
    redraw();
  }

  #hello(name = chosenName(this.who) || animalFor(this.who)) {
    this.#name = chosenName(this.who);
    const fields = { name, token: this.#newToken ?? tokenOf(this.who), device: deviceLabel() };
    this.#socket?.send(JSON.stringify({ type: "hello", id: HELLO + randomId(), ...fields }));
    if (!this.online) for (const { early, frame } of this.#pending.values()) if (early) this.#socket?.send(frame);
  }

  /** A join uses the name of the last hello, and a name can be chosen after the socket has opened. */
  #updateName() {
    if (this.#name !== chosenName(this.who)) this.#hello();
  }

  /** @param {any} message */
  #receive(message) {
    const { type, id, room } = message;
    this.#receivedAt = performance.now();
    this.#probe = { at: this.#receivedAt, passed: 0 };
    this.blocked = false;
    if (this.online) this.#reconnectAt = Infinity;
    if (message.now) this.#serverOffset = message.now - performance.now();
    if (type === "update") this.#lostAt = null;
    if (type === "joined") this.#joined.add(room);
    if (type === "ok" && id.startsWith(PART)) this.#joined.delete(id.slice(PART.length));

    if (type === "welcome") this.#onWelcome(message);
    else if (id?.startsWith(HELLO)) this.#onHelloRefused(message);
    else if (id?.startsWith(ANIMAL)) this.#onAnimalChosen(message);
    else if (id === this.#renaming.id) this.#onRenamed(message);
    else if (id) this.#onReply(message);
    else if (type === "renamed") this.refreshName();
    else if (type === "news" || type === "changed")
      for (const channel of this.channels) attempt(() => channel.onNews(message));
    else for (const channel of this.#channelsIn(room)) attempt(() => channel.onPush(message));
  }

  /** @param {Requests["hello"][1]} welcome */
  #onWelcome(welcome) {
    // The server welcomes a signed-out token as a new player, which is how the page learns of the sign-out.
    if (!this.#newToken) {
      const known = this.player || recall(this.who, "player");
      if (known && known !== welcome.player) {
        this.close();
        return this.onSignedOut();
      }
      remember(this.who, "player", welcome.player);
    }
    const first = !this.online;
    this.online = true;
    this.access = { uninvited: welcome.uninvited, owner: welcome.owner, owner_name: welcome.owner_name };
    this.hasKey = welcome.has_key ?? false;
    if (!this.#newToken) {
      this.#agreeOnName(welcome);
      this.#agreeOnAnimal(welcome);
      if (this.hasKey) remember(this.who, "key offered", "yes");
    }
    if (!first) return redraw();
    const unanswered = [...this.#pending.values()].filter(({ early }) => !early);
    this.player = welcome.player;
    this.pushKey = welcome.push_key ?? "";
    this.address = welcome.url ?? this.address;
    this.#failures = 0;
    this.#reconnectAt = Infinity;
    this.#updateName();
    // Listen before the channels list their rooms: the other way round, a change in between would be lost.
    this.send("listen", { changes: true });
    for (const channel of this.channels) attempt(() => channel.onWelcome());
    for (const request of unanswered) this.#socket?.send(request.frame);
    this.#tick();
    redraw();
  }

  /** @param {Requests["hello"][1]} welcome */
  #agreeOnName({ name, renamed = false }) {
    this.renamed = renamed;
    const unsent = unsentName(this.who, renamed);
    if (unsent) {
      this.#renaming = { name: unsent, id: randomId() };
      this.send("rename", this.#renaming);
    } else if (renamed && name) {
      this.#name = name;
      remember(this.who, "name", name);
      redraw();
    }
  }

  /** @param {Requests["hello"][1]} welcome */
  #agreeOnAnimal({ animal }) {
    const unsent = recall(this.who, "unsent animal");
    if (unsent) this.send("choose-animal", { id: `${ANIMAL}${unsent} ${randomId()}`, animal: unsent });
    else if (animal) remember(this.who, "animal", animal);
  }

  /** @param {{type: string, id: string}} reply After a refusal, the next welcome tries again. */
  #onAnimalChosen({ type, id }) {
    if (type === "ok" && id.split(" ")[1] === recall(this.who, "unsent animal"))
      remember(this.who, "unsent animal", "");
  }

  /** @param {{type: string} & ErrorReply} reply A refused name is not reported here, as `#onHelloRefused` did so. */
  #onRenamed(reply) {
    const renaming = this.#renaming;
    if (["slow-down", "unavailable"].includes(reply.code)) {
      setTimeout(() => renaming === this.#renaming && this.send("rename", renaming), (reply.retry_after ?? 1) * 1000);
      return;
    }
    this.renamed ||= reply.type !== "error";
    if (recall(this.who, "typed") === renaming.name) remember(this.who, "typed", "");
  }

  /** @param {ErrorReply} error */
  #onHelloRefused(error) {
    if (error.reason === "shut-out") {
      this.close();
      return attempt(() => this.onShutOut(new Refusal(error)));
    }
    if (!error.reason?.startsWith("name-")) return this.#reconnectLater();
    // This server may allow shorter names than the page does. Use the default name, and report the refusal.
    this.#hello(animalFor(this.who));
    attempt(() => Promise.reject(new Refusal(error)));
  }

  /** @param {{id: string, type: string} & ErrorReply} reply */
  #onReply(reply) {
    const request = this.#pending.get(reply.id);
    // An early request behind a hello that was refused is sent again with the next hello.
    if (!request || reply.code === "hello-first") return;
    const seconds = reply.retry_after ?? 0.5;
    const mayWait = ["act", "open", "join"].includes(request.type) || seconds < LONGEST_RETRY_SECONDS;
    if (["slow-down", "unavailable"].includes(reply.code) && mayWait) {
      // `slow-down`, as during a long import, does not count as the server being out of reach.
      if (reply.code === "unavailable") this.#delayed.add(reply.id);
      const socket = this.#socket;
      const isWanted = () => socket === this.#socket && this.#pending.get(reply.id) === request;
      setTimeout(() => isWanted() && socket?.send(request.frame), seconds * 1000);
      return;
    }
    this.#pending.delete(reply.id);
    this.#delayed.delete(reply.id);
    if (reply.type === "error") request.reject(new Refusal(reply));
    else request.resolve(reply);
  }

  #tick() {
    const now = performance.now();
    // Some devices stop `performance.now` while they sleep. Then only a jump in `Date.now` shows that they slept.
    const deviceOffset = Date.now() - now;
    if (this.online && Math.abs(deviceOffset - this.#deviceOffset) > PING_AFTER_MS) this.#ping(PONG_AFTER_WAKING_MS);
    this.#deviceOffset = deviceOffset;
    // After a sleep the socket still looks open. In a hidden tab, though, it may only be the timers that slept.
    const slept = this.online && !document.hidden && now - this.#receivedAt > PING_AFTER_MS + PONG_WITHIN_MS;
    if (slept || now >= this.#reconnectAt) {
      if (this.online) this.#healthyAt = now;
      this.#reconnect();
    } else if (now - this.#receivedAt > PING_AFTER_MS && this.#reconnectAt === Infinity) this.#ping(PONG_WITHIN_MS);

    if (!this.online && !document.hidden && now - this.#probe.at > PROBE_EVERY_MS) this.#probeServer();
    this.#partUnused();
    if (this.online && !this.#delayed.size) this.#healthyAt = now;
    const unreachable = now - this.#healthyAt > GRACE_MS;
    if (unreachable !== this.unreachable) redraw();
    this.unreachable = unreachable;
  }

  /** A browser does not tell why a websocket failed. If plain requests keep working, the network is blocking it. */
  async #probeServer() {
    const probe = Object.assign(this.#probe, { at: performance.now() });
    const isUp = await isServerUp();
    if (probe !== this.#probe || this.#closing.signal.aborted) return;
    probe.passed = isUp ? probe.passed + 1 : 0;
    // The current attempt to connect may date from before the server came back, so start a fresh one.
    if (probe.passed === 1) this.#reconnect();
    this.blocked = probe.passed > 2;
    redraw();
  }

  /** @param {number} within */
  #ping(within) {
    this.send("ping");
    this.#reconnectAt = performance.now() + within;
  }

  #onWake() {
    if (document.hidden) return;
    if (this.online) this.#ping(PONG_AFTER_WAKING_MS);
    else this.#reconnect();
    this.#tick();
  }
}
