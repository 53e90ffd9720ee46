// The game, which boardgame.io's server and clients share.

import { INVALID_MOVE } from "boardgame.io/dist/cjs/core.js";
import { COLUMNS, makesLine, ROWS, washedTo } from "./beach.js";

function place({ G, playerID }, column) {
  const cell = washedTo(G.beach, column);
  if (cell < 0) return INVALID_MOVE;
  G.beach[cell] = Number(playerID) + 1;
  G.last = cell;
  G.played++;
  return undefined;
}

export const game = {
  name: "four-shore",
  setup: () => ({ beach: Array(COLUMNS * ROWS).fill(0), last: -1, played: 0 }),
  disableUndo: true,
  turn: { minMoves: 1, maxMoves: 1 },
  // The client does not predict a move, so that a move counts as seen only when the server has sent it.
  moves: { place: { move: place, client: false } },
  endIf: ({ G }) => {
    if (G.last >= 0 && makesLine(G.beach, G.last)) return G.beach[G.last] === 1 ? "first" : "second";
    return G.played === COLUMNS * ROWS ? "draw" : undefined;
  },
};
