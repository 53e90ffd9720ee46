// 4 Shore, as the rest of the page sees it.

import { addGame } from "../game-registry.js";
import { status } from "../screens/prompt.js";
import { spot } from "../ui/board.js";
import { iconButton } from "../ui/controls.js";
import { attempt } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { formatFacts, t } from "../ui/texts.js";
import { drawBeach, drawSmallBeach, moverOf, other } from "./beach.js";
import { play } from "./play.js";
import { seating, underWay } from "./seating.js";
import { setup } from "./setup.js";
import { announceChanges, clockWords, memberAt, nameInRecord, recordedWords, statusWords } from "./words.js";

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

/** @type {Awaited<ReturnType<typeof import("../coach/exercise.js").prepare>> | undefined} */
let exercises;

/** @type {typeof play} An exercise's screen is fetched when the first one is opened. */
function playExercise(table, pointer) {
  if (exercises) return exercises.play(table, pointer);
  let loading = false;
  const load = async () => {
    loading = true;
    exercises = await import("../coach/exercise.js").then((part) => part.prepare()).finally(() => (loading = false));
    if (table.view.exercise) Object.assign(shown, exercises.play(table, pointer));
  };
  const shown = {
    status: () => status(picture("book"), t("connection.entering")),
    tools: () => !loading && iconButton("play", t("play"), load),
  };
  attempt(load);
  return shown;
}

/** @type {import("../game-registry.js").Game<import("./types.js").FourShoreView, import("./types.js").FourShoreRecord>} */
const fourShore = {
  name: "four-shore",
  scene: "sand",
  mascot: "crab",
  play: (table, pointer) => (table.view.exercise ? playExercise : play)(table, pointer),
  setup,
  seating,
  underWay,
  replay: async (...given) => (await import("../coach/review.js")).replay(...given),
  announceChanges: (table, before) =>
    table.view.exercise ? exercises?.announceChanges(table, before) : announceChanges(table, before),
  exerciseName: ({ exercise }) => (exercise ? t("exercise.number", { number: exercise.number }) : undefined),
  announcement: statusWords,
  thumbnail: drawSmallBeach,

  cover: () => drawBeach({ area: "...../...../.....", moves: "b1 c1 c2 d1 a1 d2 d3".split(" "), turn: "crab" }),

  // Exercises reuse a listed room. Otherwise each gets a trial room, which adds no row to "My rooms".
  roomFor(rooms, wanted, me) {
    const room = rooms.find(
      ({ view, members, archived }) =>
        view?.game === "four-shore" &&
        view.exercise &&
        !archived &&
        members.some(({ player, seat }) => player === me && seat),
    );
    return "exercise" in wanted && room ? { room, ready: false } : undefined;
  },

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
    const facts = [recordedWords(record), clock && clockWords(clock)];
    return [`${name("starfish")} – ${name("crab")}`, formatFacts(...facts)];
  },
};

addGame(fourShore);
