// A person's animal, and the choice of one.

import { animalFor } from "../net/person.js";
import { choice } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { t } from "../ui/texts.js";

/** @param {import("../net/person.js").Who} who */
export const drawAnimal = (who) => h("span.animal", { "aria-hidden": true }, animalFor(who));

/** @type {(animals: string[], chosen: string, choose: (animal: string) => unknown) => import("../ui/dom.js").Child} */
export function animalChoice(animals, chosen, choose) {
  const options = animals.map((value) => ({ value, label: value }));
  return choice(t("who.animal"), options, chosen, choose, "animals");
}
