// Making a challenge of one's own. The server reads the text, and says how many solutions it has.

import { drawTextError } from "../net/errors.js";
import { coordinates, Grid, lettersOf, withLetter } from "../ui/board.js";
import { button, choice, field } from "../ui/controls.js";
import { h, reveal } from "../ui/dom.js";
import { chooseFile, copy } from "../ui/files.js";
import { picture } from "../ui/pictures.js";
import { openSheet } from "../ui/sheets.js";
import { device } from "../ui/storage.js";
import { t } from "../ui/texts.js";
import { PIECES, SIDE } from "./leash.js";
import { drawPark, letterPicture } from "./park.js";
import { cellWords, stepWords } from "./words.js";

/** @import {Letter} from "./words.js" */

const EMPTY = "...../...../...../...../.....";
const WELL_FORMED = /^([.CTDWBYRL]{5}\/){4}[.CTDWBYRL]{5}$/;
/** @type {Letter[]} */
const LETTERS = ["C", "T", "D", "L", "W", "B", "Y", "R"];
const MOST_CHARACTERS = 2000;

/**
 * @param {import("../net/channel.js").Channel} channel
 * @param {(options: object) => unknown} start
 */
export function openEditor(channel, start) {
  const grid = new Grid();
  let challenge = device.get("draft", EMPTY);
  let text = challenge;
  let brush = LETTERS[0];
  /** @type {import("./types.js").Requests["check"][1] | {refusal: unknown} | null} */
  let verdict = null;

  /** @param {string} written */
  function write(written) {
    text = written.slice(0, MOST_CHARACTERS);
    verdict = null;
    if (!WELL_FORMED.test(text)) return;
    challenge = text;
    device.set("draft", challenge);
  }

  async function check() {
    const asked = text;
    const answer = await channel.request("check", { challenge: asked }).catch((refusal) => ({ refusal }));
    if (asked !== text) return false;
    if ("challenge" in answer) write(answer.challenge);
    verdict = answer;
    return "level" in answer && answer.solutions.length === 1;
  }

  /** @param {string} cell */
  const propsOf = (cell) => ({
    "aria-label": cellWords({ challenge, pieces: {} }, cell),
    onclick: () => write(withLetter(challenge, cell, lettersOf(challenge).get(cell) === brush ? "." : brush)),
  });

  function drawVerdict() {
    if (!verdict) return null;
    if ("refusal" in verdict) return drawTextError(verdict.refusal);
    const { solutions, level } = verdict;
    const problem = solutions.length ? "error.many-solutions" : "error.no-solution";
    const words = level ? t("editor.one-solution", { level: t(`level.${level}`) }) : t(problem);
    // A unique solution is not shown, as the author may want to solve the challenge.
    const pictures = (level ? [] : solutions).map((pieces) => {
      const label = PIECES.map((piece) => stepWords({ piece, placement: pieces[piece] ?? null })).join(" ");
      return h(".scene.grass", { role: "img", "aria-label": label }, drawPark({ challenge, pieces }));
    });
    const props = { class: !level && "wrong", role: "alert" };
    return [h("p.verdict", props, picture(level ? "cup" : "think"), words), h(".solutions", pictures)];
  }

  function body() {
    const brushes = LETTERS.map((value) => ({ value, label: t(`letter.${value}`), drawing: letterPicture(value) }));
    const fromFile = async () => {
      write(await chooseFile());
      await check();
    };
    const shown = drawVerdict();
    return h(
      ".editor",
      h(
        ".scene.grass",
        drawPark({ challenge }, coordinates(SIDE, SIDE), grid.draw(t("park.label"), SIDE, SIDE, propsOf)),
      ),
      h(
        ".stack",
        choice(t("editor.brush"), brushes, brush, (letter) => (brush = letter), "brushes"),
        shown && h(".stack", { mounted: reveal }, shown),
        field(t("editor.text"), text, write, { rows: 1, autocapitalize: "characters" }),
        h(
          ".row.slim",
          button("copy", t("replay.copy"), () => copy(text)),
          button("folder", t("open-file"), fromFile),
          button("bin", t("clear"), () => write(EMPTY)),
        ),
      ),
    );
  }

  const footer = () => [
    button("lens", t("editor.check"), check),
    button("play", t("play"), async () => (await check()) && start({ challenge }), { class: "go" }),
  ];
  openSheet({ title: "editor.title", size: "wide", body, footer });
}
