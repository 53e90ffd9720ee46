// Decrypts a Web Push message from standard input, as a browser would: see tests/support/push_service.py.

import { createECDH } from "node:crypto";
import { readFileSync } from "node:fs";
import { decrypt } from "http_ece";

const [key, auth] = process.argv.slice(2).map((hex) => Buffer.from(hex, "hex"));
const privateKey = createECDH("prime256v1");
privateKey.setPrivateKey(key);
process.stdout.write(decrypt(readFileSync(0), { version: "aes128gcm", privateKey, authSecret: auth }));
