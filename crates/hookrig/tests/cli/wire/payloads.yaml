- about: Distant changes and further files are Edits of their own, each with one id before and after.
  hooks:
    PreToolUse: [[Edit, 'cat >>"$IN"']]
    PostToolUse: [[Edit, 'cat >>"$IN"']]
  files: {project/a.txt: "a\nb\nc\nd\ne\n", project/b.txt: "x\n"}
  steps:
    - event: {type: toolCall, call: &edit {id: e, name: edit, input: {input: "…"}}}
      answer: {mode: hashline, files: [{path: a.txt, after: "A\nb\nc\nd\nE\n", guessed: false}, {path: b.txt, after: "X\n", guessed: false}]}
      inputs: &parts
        - {tool_use_id: e, tool_input: {old_string: a, new_string: A}}
        - {tool_use_id: e_1_2, tool_input: {old_string: e, new_string: E}}
        - {tool_use_id: e_2, tool_input: {file_path: <<root>>/project/b.txt}}
    - event: {type: toolResult, call: *edit, saved: $saved, result: {content: [], isError: false, interrupted: false, durationMs: 1}}
      inputs: *parts

- about: A hook reads a command's own output, and what it masks there stays masked.
  hooks:
    PostToolUse: [[Bash, 'tee -a "$IN" | jq ''{hookSpecificOutput: {hookEventName: "PostToolUse", updatedToolOutput: (.tool_response | .stdout |= sub("SECRET"; "***"))}}''']]
  files: {raw.log: "one\nSECRET\nthree\n"}
  steps:
    - event:
        type: toolResult
        call: {id: a, name: bash, intent: List it, input: {command: ls}}
        saved: null
        result: {content: [{type: text, text: 3 lines}], fullOutput: <<root>>/raw.log, isError: false, interrupted: false, durationMs: 1}
      inputs: [{tool_input: {description: List it}, tool_response: {stdout: "one\nSECRET\nthree", persistedOutputPath: null}}]
      reply: {content: [{text: "one\n***\nthree"}]}

- about: Effort, the title and the size of the conversation go with the events that have them in Claude Code.
  hooks:
    SessionStart: [["", 'cat >>"$IN"']]
    UserPromptSubmit: [["", 'cat >>"$IN"']]
    PostModelSwitch: [["", 'cat >>"$IN"']]
    Stop: [["", 'cat >>"$IN"']]
  steps:
    - session: {effort: minimal, title: Tidy up}
      event: {type: sessionStart, source: resume, setup: null, existingContext: [], usage: &usage {secondsSinceAnswer: 7, tokens: 110, cacheWritePrice: 6.25}}
      inputs: [{session_title: Tidy up, effort: null, seconds_since_last_response: 7, context_tokens: 110, estimated_cache_write_usd: 0.0007}]
    - event: {type: sessionStart, source: clear, setup: null, existingContext: [], usage: *usage}
      inputs: [{context_tokens: null}]
    - event: {type: prompt, text: go, command: null}
      inputs: [{session_title: Tidy up, effort: null}]
    - event: {type: modelSwitch, from: a, to: b, usage: *usage}
      inputs: [{to_model: b, context_tokens: 110, estimated_cache_write_usd: 0.0007, pricing: catalog}]
    - event: &stop {type: stop, lastMessage: done, backgroundTasks: []}
      inputs: [{effort: {level: low}, session_title: null}]
    - session: {effort: "off"}
      event: *stop
      inputs: [{effort: null}]

- about: Instructions that no model has read for the summary go with the next request.
  steps:
    - event: {type: postCompact, automatic: true, summary: s, unusedInstructions: [KEEP-IT]}
      effects: {context: ['re:event="PreCompact".*KEEP-IT']}
