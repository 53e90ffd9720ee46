import type * as shared from "../types.js";

export * from "../types.js";

type OwnTexts = typeof import("./texts/en.json");
declare global {
  interface Texts extends OwnTexts {}
}

export type FourShoreView = Extract<shared.View, { game: "four-shore" }>;
export type Creature = FourShoreView["first"];
export type BotLevel = shared.AddBot["level"];
export type OfferKind = shared.Offer["what"];
export type Outcome = shared.MoveValue["outcome"];
