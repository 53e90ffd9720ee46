// What each person chooses for themselves: name, animal, key, language and sound.

import {
  animalFor,
  chooseAnimal,
  chooseName,
  chosenName,
  me,
  NAME_LENGTH,
  personNamed,
  recall,
  remember,
} from "../net/person.js";
import { ANIMALS } from "../ui/animals.js";
import { button, dropDown, field, iconButton, inlineForm, toggle } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { LANGUAGES } from "../ui/languages.js";
import { notify, notifyError } from "../ui/notices.js";
import { openSheet } from "../ui/sheets.js";
import { isMuted, toggleMute } from "../ui/sounds.js";
import { isSpeaking, localVoice, speak } from "../ui/speech.js";
import { device } from "../ui/storage.js";
import { formatFacts, language, loadLanguage, t } from "../ui/texts.js";
import { animalChoice, drawAnimal } from "./animals.js";

/** @import {Connection} from "../net/connection.js" */

/** A field for my name, which changes only when `save` is called. */
export function nameField() {
  let name = chosenName();
  const props = () => ({ maxlength: NAME_LENGTH, placeholder: animalFor(me), autocomplete: "nickname" });
  const draw = () => field(t("name.mine"), name, (typed) => (name = typed), props());
  return { draw, save: () => chooseName(me, name), namesake: () => personNamed(name) };
}

const openWho = async () => (await import("./who.js")).openWho();

/** Shows who I am, and leads to the other people on this device. */
export function meButton(draw = button) {
  const props = { class: "named me", "aria-label": formatFacts(chosenName(), t("who.title")), translate: false };
  return chosenName() && draw([drawAnimal(me)], chosenName(), openWho, props);
}

/** "I am done", shown to someone who came by their key, as a pupil does on a shared tablet. */
export const doneButton = () =>
  recall(me, "came") && button("door", t("who.done"), async () => (await import("./who.js")).askIfDone());

/** Offer to make a key. The offer stays until it is answered, and never comes again. */
export function keyOffer() {
  if (!chosenName() || recall(me, "key offered") || recall(me, "came")) return null;
  const decline = button("close", t("push.later"), () => remember(me, "key offered", "yes"));
  const accept = button("key", t("key.title"), async () => (await import("./key.js")).openKey());
  return h(".key-offer", h("p", t("key.offer")), h(".row.slim", decline, accept));
}

export function languageList() {
  return dropDown(t("settings.language"), Object.entries(LANGUAGES), language, async (code) => {
    await loadLanguage(code);
    device.set("language", code);
  });
}

export function muteButton() {
  return iconButton(isMuted() ? "muted" : "sound", t("settings.sound"), toggleMute, { "aria-pressed": !isMuted() });
}

/** @param {Connection} connection */
export const openMe = async (connection) => (await import("./me.js")).openMe(connection);

/** @param {Connection} connection */
export const addDeviceButton = (connection) =>
  button("device", t("device.add"), async () => (await import("./add-device.js")).openAddDevice(connection));

/** @param {boolean} on */
function setSpeaking(on) {
  device.set("speech", on);
  if (on && isMuted()) toggleMute();
  speak(t("settings.speech"));
}

export function openSettings() {
  const name = nameField();
  const rename = () => {
    const namesake = name.namesake();
    if (namesake && namesake.who !== me) return notifyError(t("device.already", { name: namesake.name }));
    name.save();
    notify(t("settings.saved"), "yes");
  };
  openSheet({
    title: "settings.title",
    size: "small",
    body: () => [
      inlineForm(rename, name.draw()),
      languageList(),
      toggle("sound", t("settings.sound"), !isMuted(), toggleMute),
      localVoice() && toggle("speech", t("settings.speech"), isSpeaking(), setSpeaking),
      animalChoice(ANIMALS, animalFor(me), (animal) => chooseAnimal(me, animal)),
    ],
  });
}
