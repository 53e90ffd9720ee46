// Walk the Dog, as the rest of the page sees it.

import { addGame } from "../game-registry.js";
import { coordinates } from "../ui/board.js";
import { h } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { formatList, shownName, t } from "../ui/texts.js";
import { carryOn } from "./half-done.js";
import { SIDE, samePlace } from "./leash.js";
import { drawPark, drawPiece } from "./park.js";
import { play } from "./play.js";
import { roomFor } from "./progress.js";
import { setup } from "./setup.js";
import { announceChanges, challengeWords, stepWords } from "./words.js";

/** @import {Park} from "./park.js" */

/** @type {Park} */
const COVER = {
  challenge: "...C./..T../.....",
  pieces: { red: { walker: "a2", dog: "c3" }, blue: { walker: "e2", dog: "e3" }, loose: { dog: "b1" } },
};

/** @type {[import("../ui/texts.js").TextKey, Park][]} */
const RULES = [
  ["rules.clues", { challenge: "D.YL./...../W.D.D", pieces: { yellow: { walker: "c1", dog: "e1" } } }],
  [
    "rules.apart",
    {
      challenge: "...../.C.../.....",
      pieces: { loose: { dog: "a2" }, blue: { walker: "e1", dog: "d1" }, yellow: { walker: "e3", dog: "c3" } },
      problems: [{ rule: "A", cells: ["a2", "b2"] }],
    },
  ],
  [
    "rules.leashes",
    {
      challenge: "...../...../.....",
      pieces: {
        blue: { walker: "a1", dog: "b1" },
        yellow: { walker: "a2", dog: "c2" },
        red: { walker: "a3", dog: "d3" },
      },
    },
  ],
  ["rules.loose", { challenge: "...../..D../.....", pieces: { loose: { dog: "c2" } } }],
  ["rules.grey", { challenge: "W...Y/...../.W...", pieces: { red: { walker: "b3", dog: "e3" } } }],
  ["rules.tree", { challenge: "...../...T./.....", pieces: { red: { walker: "b2", dog: "d3" } } }],
  [
    "rules.crossing",
    {
      challenge: "...../...../.....",
      pieces: { red: { walker: "b2", dog: "e2" }, yellow: { walker: "c1", dog: "c3" } },
      problems: [{ rule: "E", cells: ["c2"] }],
    },
  ],
];

/** @type {(rule: (typeof RULES)[number]) => [import("../ui/texts.js").TextKey, import("../ui/dom.js").Child]} */
const drawRule = ([caption, park]) => [caption, drawPark(park)];

/** A pale piece in the park, and a hand on its empty place in the tray. */
function drawLifting() {
  const challenge = ".../.../...";
  const figures = h("span.figures", picture("walker"), picture("dog"));
  return h(
    ".lifting",
    drawPark({ challenge }, drawPiece(challenge, "blue", { walker: "a2", dog: "b2" }, "ghost")),
    h(".slot.blue.empty", figures, picture("undo"), h(".nudge", picture("finger"))),
  );
}

/** @type {import("../game-registry.js").Game<import("./types.js").WalkTheDogView, import("./types.js").WalkTheDogRecord>} */
const walkTheDog = {
  name: "walk-the-dog",
  scene: "grass",
  mascot: "dog",
  play,
  setup,
  roomFor,
  carryOn,
  announceChanges,
  announcement: (table) =>
    `${challengeWords(table.view)}. ${t(table.view.phase === "over" ? "park.solved" : "park.goal")}`,
  cover: () => drawPark(COVER),
  thumbnail: (view) => drawPark(view),
  rules: () => [...RULES.map(drawRule), ["rules.lift", drawLifting()]],

  predict(view, action, player) {
    if (view.phase !== "playing") return view;
    const unsent = (/** @type {string} */ what) => [...(view.unsent ?? []), what];
    if (action.type === "reset" && Object.values(view.pieces).some(Boolean)) {
      return { ...view, pieces: {}, problems: [], hint: null, unsent: unsent("reset") };
    }
    if (action.type !== "put" && action.type !== "lift") return view;
    const { piece } = action;
    const placement = action.type === "put" ? { walker: action.walker, dog: action.dog } : null;
    const was = view.pieces[piece];
    if (samePlace(was, placement)) return view;
    // Drop the problems at the piece's old place. The server reports those at its new one.
    const problems = view.problems.filter(
      ({ cells }) => !cells.some((cell) => cell === was?.dog || cell === was?.walker),
    );
    const pieces = { ...view.pieces, [piece]: placement };
    const put_by = { ...view.put_by, [piece]: player };
    return { ...view, pieces, problems, put_by, hint: null, unsent: unsent(piece) };
  },

  summary: (record) => [challengeWords(record) || t("game.walk-the-dog"), formatList(record.solvers.map(shownName))],

  replay: ({ record, views }) => ({
    board: (step) => drawPark(views[step], coordinates(SIDE, SIDE)),
    caption: (step) => stepWords(record.steps[step - 1]),
  }),
};

addGame(walkTheDog);
