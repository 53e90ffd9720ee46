// The screens that are one card: a newcomer's name before a room, and why a room is closed.

import { errorText } from "../net/errors.js";
import { chooseName } from "../net/person.js";
import { languageList, nameField } from "../sheets/settings.js";
import { button, field, form, submitButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { drawShore, picture } from "../ui/pictures.js";
import { hasText, t } from "../ui/texts.js";
import { go } from "./address.js";

/** @import {Child} from "../ui/dom.js" */

/**
 * A card on the beach.
 * @param {string} key
 * @param {Child[]} children
 */
export function cardScreen(key, ...children) {
  return h("main.card-screen.sand", { key, tabindex: -1 }, h(".card-body", {}, children), drawShore());
}

/**
 * @param {() => void} enter
 * @returns {import("../main.js").Screen}
 */
export function welcomeScreen(enter) {
  let name = "";
  const play = () => {
    chooseName("owner", name);
    enter();
  };
  const friends = ["starfish", "dog", "crab"].map((friend) => picture(friend, { class: "loose hop" }));
  return {
    draw: () =>
      cardScreen(
        "welcome",
        h(".friends", {}, friends),
        h("h1", {}, t("welcome.title")),
        form(
          play,
          nameField("owner", name, (typed) => (name = typed)),
          submitButton("play", t("play"), "go huge"),
        ),
        languageList(),
      ),
  };
}

/** A field for a link or a code, which also leads back to a seat from a device that has forgotten it. */
export function codeForm() {
  let typed = "";
  const props = { required: true, autocapitalize: "characters", placeholder: "XXXX-XXXX-XXXX" };
  return () =>
    form(
      () => go(typed),
      h(
        ".inline",
        {},
        field(t("code.label"), typed, (text) => (typed = text), props),
        submitButton("next", t("code.join")),
      ),
    );
}

/**
 * @param {unknown} why A refusal, or the reason of a `left` push.
 * @param {() => Child} drawCodeForm
 */
export function drawClosed(why, drawCodeForm) {
  const key = `left.${why}`;
  const words = typeof why !== "string" ? errorText(why) : t(hasText(key) ? key : "left.left");
  return cardScreen(
    "closed",
    h(".friends", {}, picture("bucket"), picture("crab"), picture("shell")),
    h("h1", {}, t("closed.title")),
    h("p", { role: "alert" }, words),
    drawCodeForm(),
    button("home", t("home"), () => go(), { class: "go" }),
  );
}
