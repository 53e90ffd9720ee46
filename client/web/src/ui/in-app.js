// Detects the browser inside a chat app or a social network's app. Games work there, but it gets no notifications,
// cannot add the page to the home screen, and silently drops a file that the page saves.

const agent = navigator.userAgent;
// Android marks such a browser "wv". On iOS it lacks the word "Safari", unless its app adds that beside its own name.
export const isInApp =
  /; wv\)|\b(FBAN|FB_IAB|Instagram|Line|MicroMessenger|KAKAOTALK|Snapchat|GSA|WAiOS)[/ ]/.test(agent) ||
  (Reflect.get(navigator, "standalone") === false && !agent.includes("Safari"));
