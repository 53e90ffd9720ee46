// My key: a card to print or save. The server keeps only a key's hash, so a key is shown only when it is made.

import { ask } from "../net/channel.js";
import { connectionOf } from "../net/connection.js";
import { waysBackOf } from "../net/people.js";
import { animalFor, chosenName, me, remember } from "../net/person.js";
import { cardPicture, drawCard } from "../ui/card.js";
import { button, oneAtATime } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { fileName, saveFile } from "../ui/files.js";
import { confirmFirst, openSheet } from "../ui/sheets.js";
import { t } from "../ui/texts.js";

export const openKey = oneAtATime(async () => {
  const ways = await waysBackOf(me);
  if (ways?.hasKey) confirmFirst("key.new", "key", t("key.new-sure"), makeKey);
  else if (ways) await makeKey();
});

export const keyButton = () => button("key", t("key.title"), openKey);

async function makeKey() {
  const connection = connectionOf();
  const { code } = await ask(connection, "make-key", {});
  remember(me, "key offered", "yes");
  const card = { player: connection.player, name: chosenName(), animal: animalFor(me), code };
  const name = fileName(null, "Shorewalk", t("key.title"), card.name).replace(/txt$/, "png");
  const save = async () => saveFile(name, await cardPicture(card, connection.address));
  openSheet({
    title: "key.title",
    size: "small",
    body: () => [h(".my-key", { tabindex: 0 }, drawCard(card, connection.address)), h("p", t("key.about"))],
    footer: () => [
      button("copy", t("key.print"), () => print()),
      button("save", t("settings.save"), save, { class: "go" }),
    ],
  });
}
