// Choosing one of 4 Shore's exercises.

import { toDo } from "../net/progress.js";
import { booklet, NUMBERS } from "../sheets/booklet.js";
import { openSheet } from "../ui/sheets.js";

/**
 * @param {import("../net/channel.js").Channel[]} people The person whose tab is chosen will solve the exercise.
 * @param {import("../game-registry.js").Start} start
 * @param {import("./types.js").View} [view]
 */
export function openExercises(people, start, view) {
  const mayStart = (/** @type {{player: string}} */ { player }) =>
    !view || view.host === player || view.members.some((member) => member.player === player && member.seat);
  const onTable = view?.game === "four-shore" ? view.exercise?.number : undefined;
  const book = booklet(people.some(mayStart) ? people.filter(mayStart) : people, view, {
    ticks: "exercises",
    pip: "starfish",
    label: "exercise.number",
    due: (solved) => toDo(NUMBERS, solved, onTable ?? Math.max(1, ...solved)),
    start: (exercise, reader) => start({ exercise }, undefined, reader),
  });
  openSheet({ title: "exercise.title", body: book.draw, footer: book.footer });
}
