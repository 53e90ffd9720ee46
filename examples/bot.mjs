// A 4 Shore bot with no dependency, which uses only what docs/protocol.md says.
//
//     node examples/bot.mjs LINK        (Node 20 also needs --experimental-websocket)

import { randomUUID } from "node:crypto";

/** Play as near the middle as we can. */
function choose(view) {
  const rows = view.area.split("/");
  const offCentre = (cell) =>
    Math.hypot(cell.charCodeAt(0) - "a".charCodeAt(0) - (rows[0].length - 1) / 2, cell.slice(1) - (rows.length + 1) / 2);
  return view.legal.reduce((best, cell) => (offCentre(cell) < offCentre(best) ? cell : best));
}

function actionFor(view) {
  const seat = view.members.find((member) => member.player === player)?.seat;
  if (view.game !== "four-shore" || !seat) return null;
  if (view.offer && view.offer.by !== seat) return { type: "answer", yes: view.offer.what !== "draw" };
  return view.turn === seat ? { type: "place", cell: choose(view) } : null;
}

const QUIET_MS = 5000;
const [server, code] = (process.argv[2] ?? "").split("#");
if (!code) quit("Give the link to a room: node bot.mjs LINK");
if (!globalThis.WebSocket) quit("This Node has no WebSocket. Use Node 22, or add --experimental-websocket.");

// The token is the player. Keep it in a file if the bot should get its seat back when it is started again.
const token = randomUUID();
const unanswered = new Map();
let socket, player, room, latest, heartbeat;
let actedOn = 0;
let failures = 0;

function connect() {
  const opened = new WebSocket(`${server.replace(/^http/, "ws")}ws`, "shorewalk.v1.json");
  socket = opened;
  const giveUp = () => {
    if (socket !== opened) return;
    if (!player) quit(`Cannot reach Shorewalk at ${server}`);
    socket = null;
    clearTimeout(heartbeat);
    opened.close();
    setTimeout(connect, pause(failures++));
  };
  const listen = () => {
    clearTimeout(heartbeat);
    heartbeat = setTimeout(() => {
      send({ type: "ping", id: randomUUID() });
      heartbeat = setTimeout(giveUp, QUIET_MS);
    }, QUIET_MS);
  };
  opened.onerror = opened.onclose = giveUp;
  opened.onopen = () => {
    const act = [...unanswered.values()].find((request) => request.type === "act");
    unanswered.clear();
    ask({ type: "hello", name: "Middle", token, bot: true });
    // The act is sent again under its old id, so that the move is played once even if only its reply was lost.
    if (act) unanswered.set(act.id, act);
  };
  opened.onmessage = (event) => {
    if (socket !== opened) return;
    listen();
    hear(JSON.parse(event.data));
  };
  listen();
}

function hear(message) {
  const request = unanswered.get(message.id);
  if (message.type === "error" && ["slow-down", "unavailable"].includes(message.code)) {
    const again = () => unanswered.has(message.id) && send(request);
    setTimeout(again, (message.retry_after ?? 0) * 1000 + pause(1));
    return;
  }
  unanswered.delete(message.id);
  if (message.type === "welcome") {
    player = message.player;
    const waiting = [...unanswered.values()];
    ask(room ? { type: "join", room } : { type: "join", code });
    waiting.forEach(send);
  } else if (message.type === "joined") {
    if (!message.member) quit("This link is only for watching.");
    room = message.room;
    failures = 0;
  } else if (message.type === "update") {
    latest = message;
  } else if (message.type === "left") {
    quit(`No longer in the room (${message.reason}).`, 0);
  } else if (message.type === "error" && request) {
    // An act can be refused because the table changed first. A newer view is then on its way.
    if (request.type !== "act") quit(message.message);
    console.error(`The ${request.action.type} was refused: ${message.message}`);
  } else if (message.type === "done") {
    // Wait for a view that holds the act's result.
    actedOn = Math.max(actedOn, message.version - 1);
  }
  if (latest && latest.version > actedOn && unanswered.size === 0) {
    actedOn = latest.version;
    const action = actionFor(latest.view);
    // `version` is the view that the move was chosen on. `since` lets the server refuse a copy that comes very late.
    if (action) ask({ type: "act", room, version: latest.version, since: latest.version, action });
  }
}

function ask(fields) {
  const request = { ...fields, id: randomUUID() };
  unanswered.set(request.id, request);
  send(request);
}

function send(request) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
}

function pause(tries) {
  return Math.min(3000, 100 * 2 ** tries) * (0.5 + Math.random() / 2);
}

function quit(message, status = 1) {
  console.error(message);
  process.exit(status);
}

connect();
