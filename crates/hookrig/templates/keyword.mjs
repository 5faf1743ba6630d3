#!/usr/bin/env node
// A UserPromptSubmit hook: when the prompt has the word "tldr", it tells the model to be brief.
// The event arrives as JSON on stdin. Whatever goes wrong, it exits with 0 and the prompt is sent.

import { json } from "node:stream/consumers";

const additionalContext = "The user wants the short version: answer in three sentences or fewer.";

try {
  const event = await json(process.stdin);
  if (/\btldr\b/i.test(event.prompt)) {
    const hookSpecificOutput = { hookEventName: "UserPromptSubmit", additionalContext };
    console.log(JSON.stringify({ hookSpecificOutput }));
  }
} catch (error) {
  console.error(`the hook let the prompt pass: ${error}`);
}
