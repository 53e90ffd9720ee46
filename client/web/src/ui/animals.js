// Each person has an animal, by which a child who cannot read finds herself.

export const ANIMALS = [..."🐢🐬🐳🐧🐙🦊🐼🐸🦉🐝🐰🦁"];

/**
 * The animal that a person chose. Without one it follows from their id, so a class's card and a tablet show the same.
 * @param {{player: string, animal?: string | null}} person
 */
export function animalOf({ player, animal }) {
  return animal || ANIMALS[[...player].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % ANIMALS.length];
}
