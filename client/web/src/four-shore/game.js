// 4 Shore, as the rest of the page sees it.

import { addGame } from "../game-registry.js";
import { spot } from "../ui/board.js";
import { picture } from "../ui/pictures.js";
import { formatFacts } from "../ui/texts.js";
import { drawBeach, drawSmallBeach, moverOf, other } from "./beach.js";
import { play } from "./play.js";
import { replay } from "./review.js";
import { seating } from "./seating.js";
import { setup } from "./setup.js";
import { announceChanges, clockWords, memberAt, nameInRecord, resultWords, statusWords } from "./words.js";

/** @import {Beach} from "./beach.js" */

// A house bot answers at once. Its move is shown after my own move's animation, unless a clock is running.
const WAVE_MS = 1100;
const SMALL = "...../...../...../.....";

/** @type {[caption: import("../ui/texts.js").TextKey, beach: Beach, tapped?: string][]} */
const RULES = [
  ["rules.waves-about", { area: SMALL, moves: ["c1", "b1", "d1", "c2"] }, "c4"],
  ["rules.line", { area: SMALL, moves: "a1 b1 b2 c1 c2 d1 c3 d2 e1 d3 d4".split(" "), line: ["a1", "b2", "c3", "d4"] }],
  [
    "rules.windless-about",
    { area: SMALL, moves: ["c3", "a1", "d3", "e2", "b4"], options: { rules: "windless" } },
    "b4",
  ],
  ["rules.flotsam-about", { area: "#.#.#/...../#...#/##.##", moves: ["b1", "c2", "b2", "d1"] }],
];

/** @type {import("../game-registry.js").Game<import("./types.js").FourShoreView, import("./types.js").FourShoreRecord>} */
const fourShore = {
  name: "four-shore",
  scene: "sand",
  mascot: "crab",
  play,
  setup,
  seating,
  replay,
  announceChanges,
  announcement: statusWords,
  thumbnail: drawSmallBeach,

  cover: () => drawBeach({ area: "...../...../.....", moves: "b1 c1 c2 d1 a1 d2 d3".split(" "), turn: "crab" }),

  rules: () =>
    RULES.map(([caption, beach, tapped]) => {
      const finger = tapped && spot(tapped, { class: "nudge" }, picture("finger"));
      return [caption, drawBeach(beach, beach.moves.length - (tapped ? 1 : 0), finger)];
    }),

  predict(view, action, player) {
    if (action.type !== "place" || !view.turn || !view.legal.includes(action.cell)) return view;
    if (memberAt(view, view.turn)?.player !== player) return view;
    const unsent = [...(view.unsent ?? []), action.cell];
    const turn = view.phase === "waiting" ? null : other(view.turn);
    return { ...view, moves: [...view.moves, action.cell], turn, legal: [], hint: null, offer: null, unsent };
  },

  animationDelay(before, after) {
    const moved = after.moves.length > before.moves.length;
    return moved && !after.clock && memberAt(after, moverOf(after, after.moves.length - 1))?.level ? WAVE_MS : 0;
  },

  summary(record) {
    const name = (/** @type {import("./types.js").Creature} */ creature) => nameInRecord(record, creature);
    const { clock } = record.options;
    const facts = [resultWords(record.result, name), clock && clockWords(clock)];
    return [`${name("starfish")} – ${name("crab")}`, formatFacts(...facts)];
  },
};

addGame(fourShore);
