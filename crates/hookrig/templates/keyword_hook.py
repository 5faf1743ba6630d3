#!/usr/bin/env python3
"""A UserPromptSubmit hook: when the prompt has the word "tldr", it tells the model to be brief.

The event arrives as JSON on stdin. Whatever goes wrong, it exits with 0 and the prompt is sent.
"""

import json
import re
import sys

CONTEXT = "The user wants the short version: answer in three sentences or fewer."


def main() -> None:
    event = json.load(sys.stdin.buffer)
    if re.search(r"\btldr\b", event["prompt"], re.IGNORECASE):
        output = {"hookEventName": "UserPromptSubmit", "additionalContext": CONTEXT}
        print(json.dumps({"hookSpecificOutput": output}))


if __name__ == "__main__":
    try:
        main()
    except Exception as error:
        print(f"the hook let the prompt pass: {error!r}", file=sys.stderr)
