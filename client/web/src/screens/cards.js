// The screens that are a single card: their frame, and the one that asks a newcomer's name.

import { connectionOf } from "../net/connection.js";
import { languageList, meButton, nameField } from "../sheets/settings.js";
import { button, field, form, inlineForm, submitButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { drawShore, picture } from "../ui/pictures.js";
import { t } from "../ui/texts.js";
import { justWatch, navigate, openLink } from "./address.js";

/** @import {Child} from "../ui/dom.js" */

/**
 * A screen that is one card, with pictures above its title.
 * @param {import("../ui/texts.js").TextKey} title
 * @param {Child} pictures
 * @param {Child[]} children
 */
export function cardScreen(title, pictures, ...children) {
  const showsMe = title !== "connection.entering" && title !== "who.title";
  const card = h(".card-body", h(".mascots", pictures), h("h1", t(title)), children);
  return h("main.card-screen.sand", { key: title, tabindex: -1 }, card, showsMe && meButton(), drawShore());
}

export function drawEntering() {
  // An installed page has no Back button.
  const home = connectionOf().unreachable && button("home", t("home"), () => navigate());
  return cardScreen("connection.entering", picture("starfish", { class: "hop" }), home);
}

/**
 * @param {() => void} enter
 * @param {boolean} mayWatch Whether the link can be used to watch.
 * @returns {import("../main.js").Screen}
 */
export function welcomeScreen(enter, mayWatch) {
  const name = nameField();
  const play = () => {
    name.save();
    enter();
  };
  const mascots = ["starfish", "dog", "crab"].map((mascot) => picture(mascot, { class: "loose hop" }));
  const drawForm = () => form(play, name.draw(), submitButton("play", t("play"), "go huge"));
  let hasCode = false;
  const drawField = codeForm();
  const drawCodeForm = () => (hasCode ? drawField() : button("key", t("key.have"), () => (hasCode = true)));
  const drawWatch = () => mayWatch && button("eye", t("welcome.watch"), justWatch);
  return { draw: () => cardScreen("welcome.title", mascots, drawForm(), drawWatch(), drawCodeForm(), languageList()) };
}

/** A form for a room's link or code. It also accepts a person's key. */
export function codeForm() {
  let typed = "";
  const props = { required: true, autocapitalize: "characters", placeholder: "XXXX-XXXX-XXXX" };
  const input = () => field(t("code.label"), typed, (text) => (typed = text), props);
  return () => inlineForm(() => openLink(typed), input(), "next", t("code.join"));
}
