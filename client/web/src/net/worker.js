// Registers `service-worker.js`. Browsers allow one only over HTTPS and on localhost.

const WORKER = "service-worker.js";
// The content security policy lets a script's address come only from a Trusted Types policy.
const policy = Reflect.get(window, "trustedTypes")?.createPolicy("service-worker", { createScriptURL: () => WORKER });

export const registerWorker = async () => navigator.serviceWorker?.register(policy?.createScriptURL("") ?? WORKER);
