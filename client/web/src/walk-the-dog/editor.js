// Making a challenge of one's own. The server reads the text, and says how many solutions it has.

import { drawTextError } from "../net/errors.js";
import { ownKey } from "../net/person.js";
import { progressOf } from "../net/progress.js";
import { openDrawings } from "../sheets/drawings.js";
import { coordinates, Grid, lettersOf, spot, withLetter } from "../ui/board.js";
import { button, choice, field } from "../ui/controls.js";
import { h, reveal } from "../ui/dom.js";
import { chooseFile, copy } from "../ui/files.js";
import { picture } from "../ui/pictures.js";
import { openSheet } from "../ui/sheets.js";
import { device } from "../ui/storage.js";
import { formatList, t } from "../ui/texts.js";
import { PIECES, SIDE } from "./leash.js";
import { drawPark, letterPicture } from "./park.js";
import { cellWords, stepWords } from "./words.js";

/** @import {Letter} from "./words.js" */

const EMPTY = "...../...../...../...../.....";
const PLAIN_ROW = /^[.CTDWBYRL]{0,5}$/;
/** @type {Letter[]} */
const LETTERS = ["C", "T", "D", "L", "W", "B", "Y", "R"];
const MOST_CHARACTERS = 2000;

/** @param {string} text */
const rowsOf = (text) =>
  text
    .toUpperCase()
    .replaceAll(" ", "")
    .trim()
    .split(/[/\r\n]+/);

/**
 * Rows of letters, as far as they have been typed, so that the park follows the keys. Any other text gives null.
 * @param {string} text
 */
function readPlainly(text) {
  const rows = rowsOf(text);
  if (rows.length > SIDE || !rows.every((row) => PLAIN_ROW.test(row))) return null;
  return Array.from({ length: SIDE }, (_, nth) => (rows[nth] ?? "").padEnd(SIDE, ".")).join("/");
}

/**
 * Scroll both the verdict and the park into view, since typing may have scrolled the park away.
 * @param {Element | null} verdict
 */
function revealWithPark(verdict) {
  reveal(verdict?.closest(".editor")?.firstElementChild);
  reveal(verdict);
}

/**
 * @param {import("../net/channel.js").Channel} channel
 * @param {(options: object) => unknown} start
 */
export function openMine(channel, start) {
  /** @param {Record<string, unknown>} options */
  const describe = ({ challenge }) => {
    const park = drawPark({ challenge: readPlainly(`${challenge}`) ?? EMPTY });
    return { scene: h("span.scene.grass", { "aria-hidden": true }, park), details: "" };
  };
  openDrawings(channel, "walk-the-dog", describe, ({ challenge }) => openEditor(channel, start, `${challenge}`));
}

/**
 * @param {import("../net/channel.js").Channel} channel
 * @param {(options: object) => unknown} start
 * @param {string} [chosen] One of my drawings, which takes the draft's place.
 */
export function openEditor(channel, start, chosen) {
  const grid = new Grid();
  let text = device.get(ownKey("draft"), "");
  /** What `text` says, or null if only the server can read it. */
  let challenge = readPlainly(text);
  /** What the park shows: the last text that could be read. */
  let drawn = challenge ?? EMPTY;
  let brush = LETTERS[0];
  /** @type {import("./types.js").Requests["check"][1] | {refusal: unknown} | null} */
  let verdict = null;

  /** @param {string} written */
  function write(written) {
    text = written.slice(0, MOST_CHARACTERS);
    // An empty park is no new drawing yet, so Back after "Clear" leaves the draft as it was.
    if (text.trim()) device.set(ownKey("draft"), text);
    verdict = null;
    challenge = readPlainly(text);
    drawn = challenge ?? drawn;
  }

  function keep() {
    const progress = progressOf(channel.connection);
    if (
      drawn === EMPTY ||
      progress.drawings("walk-the-dog").some(({ options }) => Reflect.get(options, "challenge") === drawn)
    )
      return;
    progress.keep({ game: "walk-the-dog", options: { challenge: drawn } });
  }

  /** @param {string} written The new text. The old park is saved to my drawings first. */
  function replace(written) {
    keep();
    write(written);
  }
  if (chosen) replace(chosen.replaceAll("/", "\n"));

  async function check() {
    const asked = text;
    const answer = await channel
      .request("check", { challenge: asked.trim() ? asked : EMPTY })
      .catch((refusal) => ({ refusal }));
    if (asked !== text) return false;
    if ("challenge" in answer) drawn = challenge = answer.challenge;
    verdict = answer;
    const isSound = "level" in answer && answer.solutions.length === 1;
    if (isSound) keep();
    return isSound;
  }

  /**
   * A tap rewrites the text, so what was typed is parsed first. If that fails, the text stays and the reason is shown.
   * @param {string} cell
   */
  async function paint(cell) {
    const letter = brush;
    if (!challenge) await check();
    if (!challenge) return;
    write(withLetter(challenge, cell, lettersOf(challenge).get(cell) === letter ? "." : letter).replaceAll("/", "\n"));
  }

  /** @param {string} cell */
  const propsOf = (cell) => ({
    "aria-label": cellWords({ challenge: drawn, pieces: {} }, cell),
    onclick: () => paint(cell),
  });

  /** The cells that the verdict is about: those that conflict, or those on which its two solutions differ. */
  function faultyCells() {
    if (!verdict || "refusal" in verdict) return [];
    const { solutions, conflict = [] } = verdict;
    if (solutions.length < 2) return conflict;
    return [...lettersOf(drawn).keys()].filter((cell) => {
      const [one, another] = solutions.map((pieces) => cellWords({ challenge: drawn, pieces }, cell));
      return one !== another;
    });
  }

  const drawMarks = () => faultyCells().map((cell) => spot(cell, { class: "hinted" }));

  /** Mark the cells that the text does not give yet, so that they do not look like empty grass. */
  function drawGaps() {
    if (!text.trim() || (verdict && "challenge" in verdict)) return null;
    const typed = lettersOf(readPlainly(text) ? rowsOf(text).join("/") : "");
    return [...lettersOf(drawn).keys()].map((cell) => !typed.has(cell) && spot(cell, { class: "gap" }));
  }

  function drawVerdict() {
    if (!verdict) return null;
    if ("refusal" in verdict) return drawTextError(verdict.refusal);
    const { solutions, level } = verdict;
    const cells = formatList(faultyCells());
    const problem = solutions.length
      ? [t("error.many-solutions"), t("editor.differ", { cells })]
      : [t("error.no-solution"), t("editor.conflict", { cells })];
    const words = level ? t("editor.one-solution", { level: t(`level.${level}`) }) : problem.join(" ");
    // A unique solution is not shown, as the author may want to solve the challenge.
    const pictures = (level ? [] : solutions).map((pieces) => {
      const label = PIECES.map((piece) => stepWords({ piece, placement: pieces[piece] ?? null })).join(" ");
      return h(
        ".scene.grass",
        { role: "img", "aria-label": label },
        drawPark({ challenge: drawn, pieces }, drawMarks()),
      );
    });
    const props = { class: !level && "wrong", role: "alert" };
    return [h("p.verdict", props, picture(level ? "cup" : "think"), words), h(".solutions", pictures)];
  }

  function body() {
    const brushes = LETTERS.map((value) => ({ value, label: t(`letter.${value}`), drawing: letterPicture(value) }));
    const fromFile = async () => {
      replace(await chooseFile());
      await check();
    };
    const shown = drawVerdict();
    return h(
      ".editor",
      h(
        ".scene.grass",
        drawPark(
          { challenge: drawn },
          drawMarks(),
          drawGaps(),
          coordinates(SIDE, SIDE),
          grid.draw(t("park.label"), SIDE, SIDE, propsOf),
        ),
      ),
      h(
        ".stack",
        // The verdict is next to the park, so that a phone shows it together with the cells that it marks.
        shown && h(".stack", { key: "verdict", ref: revealWithPark }, shown),
        choice(t("editor.brush"), brushes, brush, (letter) => (brush = letter), "brushes"),
        field(t("editor.text"), text, write, {
          rows: SIDE,
          autocapitalize: "characters",
          placeholder: EMPTY.replaceAll("/", "\n"),
        }),
        h(
          ".row.slim",
          button("copy", t("replay.copy"), () => copy(text)),
          button("folder", t("open-file"), fromFile),
          button("bin", t("clear"), () => replace("")),
        ),
      ),
    );
  }

  const footer = () => [
    button("lens", t("editor.check"), check),
    button("play", t("play"), async () => (await check()) && start({ challenge }), { class: "go" }),
  ];
  // The height is fixed, or the park would move under the finger as a verdict comes and goes.
  openSheet({ title: "editor.title", size: "full", body, footer });
}
