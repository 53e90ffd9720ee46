// Writes the page's files that follow from `protocol/schema.json`: node from-schema.mjs FOLDER. `make schema` runs it.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compile } from "json-schema-to-typescript";

const folder = process.argv[2];
const bannerComment = "// Generated from protocol/schema.json by `make schema`.";
// Leave the descriptions out of the types. They can be read in the schema.
const withoutProse = (key, value) => (key === "description" && typeof value === "string" ? undefined : value);
const schema = JSON.parse(readFileSync(new URL("../../../protocol/schema.json", import.meta.url)), withoutProse);

const versioned = Object.values(schema.$defs)
  .filter((part) => "x-depends-on" in part)
  .map((part) => `  ["${part.properties.type.enum[0]}", "${part["x-depends-on"]}"],\n`);
const dependsOn = `${bannerComment}

/** The actions that are sent with a version, and what each depends on. */
export const DEPENDS_ON = new Map([
${versioned.join("")}]);
`;
const types = await compile(schema, "Message", { additionalProperties: false, bannerComment });

mkdirSync(join(folder, "net"), { recursive: true });
writeFileSync(join(folder, "net", "depends-on.js"), dependsOn);
writeFileSync(join(folder, "wire.d.ts"), types);
