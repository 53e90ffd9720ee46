// One player's connection. It heals by itself, and sends each unanswered request again under the same id.

import { attempt, redraw } from "../kit/dom.js";
import { animalOf, chosenName, randomId, tokenOf } from "./person.js";

/** @import {ErrorReply, Push, Requests} from "../wire.js" */
/** @typedef {{frame: string, patient: boolean, resolve: (reply: any) => void, reject: (error: Error) => void}} Call */

const TICK_MS = 500;
const PING_AFTER_MS = 5000;
const PONG_WITHIN_MS = 7000;
const WELCOME_WITHIN_MS = 15_000;
const PONG_AFTER_WAKING_MS = 700;
const LONGEST_PAUSE_MS = 3000;
// A hiccup shorter than this is not worth a word.
export const CALM_MS = 1200;
// Only an act waits longer than this for a busy server. Anything else tells the reader.
const PATIENCE_SECONDS = 3;

export class Refusal extends Error {
  /** @param {ErrorReply} reply */
  constructor(reply) {
    super(reply.message);
    this.code = reply.code;
    this.reason = reply.reason;
    this.retryAfter = reply.retry_after;
  }
}

/** The request was given up on purpose, as when its connection is closed. There is nothing to tell the reader. */
export class Closed extends Error {}

export class Link {
  online = false;
  /** True once the server has been out of reach, or unable to answer, for long enough to notice. */
  troubled = false;
  player = "";
  /** What links to rooms begin with. */
  address = new URL(".", location.href).href;
  /** @type {(push: Push) => void} */
  onPush = () => {};
  /** Called after each hello, before anything is sent again. */
  onWelcome = () => {};

  #who;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<string, Call>} */
  #calls = new Map();
  /** @type {Set<string>} */
  #delayed = new Set();
  #serverAhead = 0;
  /** @type {number | null} The server's time when the connection was lost, until a fresh view has come. */
  #lostAt = null;
  #deviceAhead = Date.now() - performance.now();
  #failures = 0;
  #heardAt = 0;
  #wellAt = performance.now();
  /** When to give this socket up, or to open the next. */
  #redialAt = Infinity;
  #ticker = setInterval(() => this.#tick(), TICK_MS);
  #listening = new AbortController();

  /** @param {import("./person.js").Who} who */
  constructor(who) {
    this.#who = who;
    for (const event of ["visibilitychange", "online", "pageshow"]) {
      addEventListener(event, () => this.#woke(), { signal: this.#listening.signal });
    }
    this.#dial();
  }

  /** The server's time, in milliseconds since 1970. It stands still while `outdated`, as a server's clocks may. */
  get now() {
    return this.#lostAt ?? performance.now() + this.#serverAhead;
  }

  /** Whether the last view came over a connection that has been lost since. */
  get outdated() {
    return this.#lostAt !== null;
  }

  /**
   * @template {keyof Requests} K
   * @param {K} type
   * @param {Requests[K][0]} fields
   * @returns {Promise<Requests[K][1]>}
   */
  request(type, fields, id = randomId()) {
    return new Promise((resolve, reject) => {
      const frame = JSON.stringify({ type, id, ...fields });
      this.#calls.set(id, { frame, patient: type === "act" || type === "join", resolve, reject });
      if (this.online) this.#socket?.send(frame);
    });
  }

  /**
   * Send what is only worth sending now, and take no notice of the reply.
   * @param {"signal" | "ping"} type
   * @param {object} fields
   */
  whisper(type, fields = {}) {
    if (this.online) this.#socket?.send(JSON.stringify({ type, id: randomId(), ...fields }));
  }

  /** Start afresh, as after a change of name. */
  redial() {
    this.#hangUp();
    this.#dial();
  }

  close() {
    clearInterval(this.#ticker);
    this.#listening.abort();
    this.#hangUp();
    // Nobody may wait for ever on a connection that has ended: the next in line would wait too.
    for (const call of this.#calls.values()) call.reject(new Closed());
  }

  #dial() {
    const socket = new WebSocket(new URL("ws", location.href).href.replace(/^http/, "ws"), "shorewalk.v1.json");
    this.#socket = socket;
    this.#heardAt = performance.now();
    this.#redialAt = performance.now() + WELCOME_WITHIN_MS;
    socket.onopen = () => this.#hello(chosenName(this.#who) || animalOf(this.#who));
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = () => this.#dialLater();
  }

  #dialLater() {
    this.#hangUp();
    // The jitter keeps a whole class of tablets from coming back in the same instant.
    this.#redialAt =
      performance.now() + Math.min(LONGEST_PAUSE_MS, 200 * 2 ** this.#failures++) * (0.5 + Math.random() / 2);
  }

  #hangUp() {
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
    if (this.online) this.#lostAt = this.now;
    this.online = false;
    redraw();
  }

  /** @param {string} name */
  #hello(name) {
    const token = tokenOf(this.#who);
    this.#socket?.send(JSON.stringify({ type: "hello", id: `hello ${randomId()}`, name, token }));
  }

  /** @param {any} message */
  #receive(message) {
    this.#heardAt = performance.now();
    if (this.online) this.#redialAt = Infinity;
    if (message.now) this.#serverAhead = message.now - performance.now();
    if (message.type === "update") this.#lostAt = null;
    if (message.type === "welcome") this.#welcomed(message);
    else if (message.id?.startsWith("hello ")) this.#turnedAway(message);
    else if (message.id) this.#answered(message);
    else attempt(() => this.onPush(message));
  }

  /** @param {Requests["hello"][1]} welcome */
  #welcomed(welcome) {
    const unanswered = [...this.#calls.values()];
    this.online = true;
    this.player = welcome.player;
    this.address = welcome.url ?? this.address;
    this.#failures = 0;
    this.#redialAt = Infinity;
    attempt(() => this.onWelcome());
    for (const call of unanswered) this.#socket?.send(call.frame);
    this.#tick();
  }

  /** @param {ErrorReply} error */
  #turnedAway(error) {
    if (!error.reason?.startsWith("name-")) return this.#dialLater();
    // This server may allow shorter names than the page does. The game should go on all the same.
    this.#hello(animalOf(this.#who));
    attempt(() => Promise.reject(new Refusal(error)));
  }

  /** @param {{id: string, type: string} & ErrorReply} reply */
  #answered(reply) {
    const call = this.#calls.get(reply.id);
    if (!call) return;
    const seconds = reply.retry_after ?? 0.5;
    if (["slow-down", "unavailable"].includes(reply.code) && (call.patient || seconds < PATIENCE_SECONDS)) {
      this.#delayed.add(reply.id);
      const socket = this.#socket;
      setTimeout(() => socket === this.#socket && socket?.send(call.frame), seconds * 1000);
      return;
    }
    this.#calls.delete(reply.id);
    this.#delayed.delete(reply.id);
    if (reply.type === "error") call.reject(new Refusal(reply));
    else call.resolve(reply);
  }

  #tick() {
    const now = performance.now();
    // Some devices stop `performance.now` while they sleep. Then only a jump in the time of day tells of it.
    const deviceAhead = Date.now() - now;
    if (this.online && Math.abs(deviceAhead - this.#deviceAhead) > PING_AFTER_MS) this.#ping(PONG_AFTER_WAKING_MS);
    this.#deviceAhead = deviceAhead;
    // After a sleep the socket still looks open. In a hidden tab, though, it may only be the timers that slept.
    const slept = this.online && !document.hidden && now - this.#heardAt > PING_AFTER_MS + PONG_WITHIN_MS;
    if (slept || now >= this.#redialAt) {
      if (this.online) this.#wellAt = now;
      this.redial();
    } else if (now - this.#heardAt > PING_AFTER_MS && this.#redialAt === Infinity) this.#ping(PONG_WITHIN_MS);

    if (this.online && !this.#delayed.size) this.#wellAt = now;
    const troubled = now - this.#wellAt > CALM_MS;
    if (troubled !== this.troubled) redraw();
    this.troubled = troubled;
  }

  /** @param {number} within */
  #ping(within) {
    this.whisper("ping");
    this.#redialAt = performance.now() + within;
  }

  #woke() {
    if (document.hidden) return;
    if (this.online) this.#ping(PONG_AFTER_WAKING_MS);
    else this.redial();
    this.#tick();
  }
}
