// Drives Shorewalk, and the relay, which speaks the same protocol.

import { createECDH, randomBytes } from "node:crypto";
import { once } from "node:events";
import { Packr } from "msgpackr";
import WebSocket from "ws";

const packr = new Packr({ useRecords: false });
const RESULTS = { starfish: "first", crab: "second" };
// With PLAYERS="subscribed", each player has chosen a name, listens for news as the page does, and gets Web Push.
// With "club", the table is a club's, and its players stay in the club meanwhile.
// With "crowd", the room has 98 more members, who have each acted once and are away.
const { PLAYERS, PUSH_ORIGIN } = process.env;
let requests = 0;
let tables = 0;
const TABLES_A_CLUB = 25;
const clubs = [];
const CROWD = 98;
let crowd;

async function connect(port, onView) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/ws`, "shorewalk.v1.msgpack", { perMessageDeflate: false });
  const waiting = new Map();
  const person = {
    version: 0,
    close: () => socket.terminate(),
    ask: (request) =>
      new Promise((resolve) => {
        const id = `request-${(requests++).toString(36).padStart(8, "0")}`;
        waiting.set(id, resolve);
        socket.send(packr.pack({ ...request, id }));
      }),
  };
  socket.on("message", (frame) => {
    const message = packr.unpack(frame);
    if (message.type === "error") throw new Error(`${message.code}: ${message.message}`);
    if (message.type === "update" && message.view.game === "club") {
      person.onClub?.(message.view);
    } else if (message.type === "update") {
      person.version = message.version;
      onView(message.view);
    }
    waiting.get(message.id)?.(message);
    waiting.delete(message.id);
  });
  await once(socket, "open");
  person.player = (await person.ask({ type: "hello", name: "Player" })).player;
  if (PLAYERS === "subscribed") {
    await person.ask({ type: "rename", name: "Player" });
    await person.ask({ type: "listen", changes: true });
    const keys = { p256dh: createECDH("prime256v1").generateKeys("base64url"), auth: randomBytes(16).toString("base64url") };
    await person.ask({ type: "subscribe", endpoint: `${PUSH_ORIGIN}/${requests}`, keys });
  }
  return person;
}

/** The first player challenges the second in a club. Returns the club's entry for their table. */
async function seatInClub(table, number) {
  const [one, other] = table;
  const club = Math.floor(number / TABLES_A_CLUB);
  clubs[club] ??= one.ask({ type: "create", game: "club" });
  const { room, codes } = await clubs[club];
  for (const person of table) await person.ask({ type: "join", code: codes.play });
  const listed = await new Promise((resolve) => {
    one.onClub = (view) => {
      const found = view.tables.find(({ by }) => by === one.player);
      if (found) resolve(found);
    };
    one.ask({ type: "act", room, action: { type: "challenge", player: other.player } });
  });
  for (const person of table) await person.ask({ type: "join", room: listed.room });
  return listed;
}

async function fill(port, { room, codes }) {
  crowd ??= Promise.all(Array.from({ length: CROWD }, () => connect(port, () => {})));
  const visit = async (person) => {
    await person.ask({ type: "join", code: codes.play });
    await person.ask({ type: "act", room, action: { type: "prefer", muted: false } });
    await person.ask({ type: "part", room });
  };
  for (const person of await crowd) await visit(person);
}

export async function openTable(ports, people, seen) {
  const table = [];
  const number = tables++;
  let created;
  for (let place = 0; place < people; place++) {
    // With several nodes, the two players of a room are never on the same one.
    const port = ports[(number + place) % ports.length];
    const person = await connect(port, ({ moves, result }) =>
      seen(place, moves.length, result && (RESULTS[result.winner] ?? "draw")),
    );
    table.push(person);
    if (PLAYERS === "club") continue;
    created ??= await person.ask({ type: "create", game: "four-shore" });
    await person.ask({ type: "join", code: place < 2 ? created.codes.play : created.codes.watch });
  }
  created ??= await seatInClub(table, number);
  if (PLAYERS === "crowd") await fill(ports[0], created);
  return {
    place: (seat, cell) => {
      const { version } = table[seat];
      return table[seat].ask({ type: "act", room: created.room, version, since: version, action: { type: "place", cell } });
    },
    close: async () => {
      // Otherwise the server would push them the game's end, and keep retrying that during later rounds.
      if (PLAYERS === "subscribed") await Promise.all(table.map((person) => person.ask({ type: "unsubscribe" })));
      for (const person of table) person.close();
    },
  };
}
