// A Colyseus server: node peers/colyseus.js PORT [FILE]
// With a file, it does the same work as Shorewalk: a room is synced to SQLite before anyone is told of its move.

import { defineRoom, defineServer, Room } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { COLUMNS, makesLine, ROWS, washedTo } from "./beach.js";
import { storeIn } from "./store.js";

const [port, file] = process.argv.slice(2);
const store = file && storeIn(file);

const State = schema({ beach: t.array("uint8"), played: t.uint8(), result: t.string() }, "State");

class FourShore extends Room {
  state = new State();
  seats = [];

  messages = {
    place: (client, column) => {
      const { state } = this;
      const seat = state.played % 2;
      const cell = washedTo(state.beach, column);
      if (state.result || this.seats[seat] !== client.sessionId || cell < 0) return;
      state.beach[cell] = seat + 1;
      state.played++;
      if (makesLine(state.beach, cell)) state.result = seat ? "second" : "first";
      else if (state.played === COLUMNS * ROWS) state.result = "draw";
      if (!store) return this.broadcastPatch();
      const document = { seats: this.seats, beach: [...state.beach], played: state.played, result: state.result };
      store(this.roomId, JSON.stringify(document), () => this.broadcastPatch());
    },
  };

  onCreate() {
    // Moves are sent at once, as by the other servers. A slow timer costs least: with none, each room ticks at 60 Hz.
    this.patchRate = 1000;
    this.state.beach.push(...Array(COLUMNS * ROWS).fill(0));
    this.state.played = 0;
    this.state.result = "";
  }

  onJoin(client) {
    if (this.seats.length < 2) this.seats.push(client.sessionId);
  }
}

const server = defineServer({
  greet: false,
  transport: new WebSocketTransport(),
  rooms: { "four-shore": defineRoom(FourShore) },
});
await server.listen(Number(port), "127.0.0.1");
