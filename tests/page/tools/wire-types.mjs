// Prints the page's `wire.d.ts` from `protocol/schema.json`: `make schema`.

import { readFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

// The descriptions stay in the schema, where they are read.
const withoutProse = (key, value) => (key === "description" && typeof value === "string" ? undefined : value);
const schema = JSON.parse(readFileSync(new URL("../../../protocol/schema.json", import.meta.url)), withoutProse);
const bannerComment = "// Generated from protocol/schema.json by `make schema`.";
process.stdout.write(await compile(schema, "Message", { additionalProperties: false, bannerComment }));
