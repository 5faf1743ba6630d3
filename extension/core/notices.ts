/** Notices for the user, and who gets those that are no reply to a request. */

import type { Screen } from "./screen.ts";
import type { Effects, Subagent, ToExtension, UserNotice } from "./wire.ts";

export interface Recipient {
  readonly key: number;
  readonly cwd: string;
  readonly agent: Subagent | null;
  readonly screen: Screen<unknown>;
  showNotices(notices: UserNotice[]): void;
  applyLate(effects: Effects): void;
}

export function warning(text: string): UserNotice {
  return { isWarning: true, quotesHook: false, text };
}

export function warnOnStderr(text: string): void {
  process.stderr.write(`hookrig: ${text}\n`, () => {});
}

/** Hands over the effects of a background hook, or a warning that concerns every session. */
export function deliverLate(
  sessions: Recipient[],
  { session: key, effects }: Extract<ToExtension, { type: "late" }>,
): void {
  const owner = sessions.find((session) => session.key === key);
  const users = sessions.filter(({ agent }) => !agent);
  if (owner) owner.applyLate(effects);
  else if (key !== null) deliverAfterEnd(users, key, effects.notices);
  else for (const user of users) user.showNotices(effects.notices);
}

/** A hook's messages were for its own conversation, but a failure is told to whoever is left. */
function deliverAfterEnd(users: Recipient[], key: number, all: UserNotice[]): void {
  const user = users.find(({ screen }) => screen.topLevelKeys.has(key)) ?? users.at(-1);
  const isSameConversation = user && user.screen.topLevelKeys.get(key) === user.key;
  const notices = all.filter(({ isWarning }) => isWarning || isSameConversation);
  if (user) user.showNotices(notices);
  else for (const { text } of notices) warnOnStderr(text);
}
