// Walk the Dog, as the rest of the page sees it.

import { addGame } from "../game-registry.js";
import { coordinates } from "../ui/board.js";
import { distinctNames } from "../ui/names.js";
import { formatList, shownName, t } from "../ui/texts.js";
import { SIDE, samePlace } from "./leash.js";
import { drawPark } from "./park.js";
import { play } from "./play.js";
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

/** @type {import("../game-registry.js").Game<import("./types.js").WalkTheDogView, import("./types.js").WalkTheDogRecord>} */
const walkTheDog = {
  name: "walk-the-dog",
  scene: "grass",
  mascot: "dog",
  play,
  setup,
  announceChanges,
  announcement: (table) =>
    `${challengeWords(table.view)}. ${t(table.view.phase === "over" ? "park.solved" : "park.goal")}`,
  cover: () => drawPark(COVER),
  thumbnail: (view) => drawPark(view),
  rules: () => RULES.map(([caption, park]) => [caption, drawPark(park)]),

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

  summary: (record) => [
    challengeWords(record) || t("game.walk-the-dog"),
    formatList(distinctNames(record.solvers).map(shownName)),
  ],

  replay: ({ record, views }) => ({
    board: (step) => drawPark(views[step], coordinates(SIDE, SIDE)),
    caption: (step) => stepWords(record.steps[step - 1]),
  }),
};

addGame(walkTheDog);
