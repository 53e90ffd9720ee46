import type * as shared from "../types.js";

export * from "../types.js";

type OwnTexts = typeof import("./texts/en.json");
declare global {
  interface Texts extends OwnTexts {}
}

export type WalkTheDogView = Extract<shared.View, { game: "walk-the-dog" }>;
export type Piece = shared.Put["piece"];
export type Pieces = Partial<Record<Piece, shared.Placement | null>>;
export type Level = NonNullable<WalkTheDogView["level"]>;
