export * from "../four-shore/types.js";

type OwnTexts = typeof import("./texts/en.json");
declare global {
  interface Texts extends OwnTexts {}
}
