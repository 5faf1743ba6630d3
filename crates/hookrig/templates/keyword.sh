#!/bin/sh
# A UserPromptSubmit hook: when the prompt has the word "tldr", it tells the model to be brief.
# The event arrives as JSON on stdin. Whatever goes wrong, it exits with 0 and the prompt is sent.

export LC_ALL=C

# The prompt alone, still in JSON's spelling. Where jq is installed: prompt=$(jq -r .prompt)
prompt=$(sed -nE 's/.*"prompt"[[:space:]]*:[[:space:]]*"(([^"\\]|\\.)*)".*/\1/p' | sed 's/\\./ /g')

if printf '%s\n' "$prompt" | grep -qiw tldr; then
  cat <<'JSON'
{"hookSpecificOutput": {
  "hookEventName": "UserPromptSubmit",
  "additionalContext": "The user wants the short version: answer in three sentences or fewer."
}}
JSON
fi
exit 0
