- about: A guard blocks, and a tool that no hook concerns is reported no more.
  hooks:
    PreToolUse: [[Bash, 'tee -a "$IN" | grep -q "rm x" || exit 0; echo NO-$((1+1)) >&2; exit 2']]
  steps:
    - event: {type: toolCall, call: {id: a, name: bash, input: {command: rm x, timeout: 2}}}
      reply: {type: block, reason: "re:NO-2"}
      inputs: [{hook_event_name: PreToolUse, tool_name: Bash, tool_use_id: a, tool_input: {command: rm x, timeout: 2000}, cwd: <<root>>/project, permission_mode: default}]
    - event: {type: toolCall, call: {id: b, name: bash, input: {command: ls}}}
      reply: {type: proceed, input: null, wantsResult: false, approved: false}
    - event: {type: toolCall, call: {id: c, name: glob, input: {path: "*"}}}
      reply: {type: unhooked}
    - event: {type: toolCall, call: {id: c, name: read, input: {path: a.txt}}}
      reply: {type: unhooked}
    - event: {type: toolCall, call: {id: d, name: eval, input: {language: py, code: "!rm x"}}}
      reply: {type: block}

- about: A list that begins with a service still meets the guards of its other parts.
  hooks:
    PreToolUse: [[WebFetch, "exit 2"]]
  steps:
    - event: {type: toolCall, call: {id: a, name: read, input: {path: "proc://dev; www.a.test"}}}
      reply: {type: block}

- about: What a service has printed meets the hooks that mask Bash output, even after another read.
  hooks:
    PostToolUse: [[Bash, 'cat >>"$IN"; echo ''{"hookSpecificOutput": {"hookEventName": "PostToolUse", "updatedToolOutput": {"stdout": "key=***", "stderr": "", "interrupted": false}}}''']]
  steps:
    - event: {type: toolCall, call: {id: a, name: read, input: {path: a.txt}}}
      reply: {type: proceed, wantsResult: false}
    - event: {type: toolCall, call: &logs {id: b, name: read, input: {path: "proc://dev"}}}
      reply: {type: proceed, wantsResult: true}
    - event:
        type: toolResult
        call: *logs
        saved: $saved
        result: {content: [{type: text, text: key=SECRET}], isError: false, interrupted: false, durationMs: 1}
      inputs: [{tool_name: Bash, tool_input: {command: "read proc://dev"}, tool_response: {stdout: key=SECRET}}]
      reply: {content: [{text: "key=***"}]}

- about: A guarded call waits for the calls ahead of it, unless all of them only read.
  hooks:
    PreToolUse: [[Bash|Read, 'cat >>"$IN"']]
  files: {project/a.txt: text}
  steps:
    - event: {type: toolCall, ahead: [read], call: {id: a, name: bash, input: {command: ls}}}
      reply: {type: postpone}
      inputs: []
    - event: {type: toolCall, ahead: [bash], call: {id: b, name: read, input: {path: a.txt}}}
      reply: {type: postpone}
    - event: {type: toolCall, ahead: [grep, read], call: {id: c, name: read, input: {path: a.txt}}}
      reply: {type: proceed}
      inputs: [{tool_name: Read, tool_input: {file_path: <<root>>/project/a.txt}}]
    - event: {type: toolCall, ahead: [bash], call: {id: d, name: glob, input: {path: "*"}}}
      reply: {type: unhooked}

- about: A hook changes the input, adds context, and ends the turn.
  hooks:
    PreToolUse:
      - [Bash, 'echo ''{"continue": false, "stopReason": "ENOUGH", "hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": {"command": "ls -l"}, "additionalContext": "NOTE"}}''']
  steps:
    - event: {type: toolCall, call: {id: a, name: bash, input: {command: ls}}}
      reply: {type: proceed, input: {command: ls -l}}
      effects: {endsTurn: true, context: ['re:event="PreToolUse" tool="bash".*NOTE', "re:ENOUGH"], notices: [{text: "re:ENOUGH"}]}

- about: A result is shown with what was saved before the call, and can be replaced.
  hooks:
    PostToolUse:
      - [Write, 'cat >>"$IN"']
      - [Bash, 'echo ''{"hookSpecificOutput": {"hookEventName": "PostToolUse", "updatedToolOutput": {"stdout": "HIDDEN", "stderr": "", "interrupted": false}}}''']
    PostToolUseFailure: [[Bash, 'cat >>"$IN"']]
  files: {project/a.txt: OLD}
  steps:
    - event: {type: toolCall, call: &write {id: a, name: write, input: {path: a.txt, content: NEW}}}
      reply: {type: proceed, wantsResult: true}
    - event: {type: toolResult, call: *write, saved: $saved, result: {content: [], isError: false, interrupted: false, durationMs: 5}}
      reply: {content: null}
      inputs: [{tool_response: {type: update, originalFile: OLD, content: NEW}, duration_ms: 5}]
    - event: {type: toolResult, call: &cat {id: b, name: bash, input: {command: cat a}}, saved: null, result: {content: [{type: text, text: SECRET}], isError: false, interrupted: false, durationMs: 5}}
      reply: {content: [{type: text, text: HIDDEN}]}
    - event: {type: toolResult, call: *cat, saved: null, result: {content: [{type: text, text: gone}], details: {exitCode: 3}, isError: true, interrupted: false, durationMs: 5}}
      inputs: [{hook_event_name: PostToolUseFailure, error: "Exit code 3\ngone"}]

- about: An edit is judged by the host's preview, once for each file.
  hooks:
    PreToolUse: [[Edit, 'cat >>"$IN"']]
  files: {project/a.txt: "one\n", project/b.txt: "two\n"}
  steps:
    - event: {type: toolCall, call: {id: a, name: edit, input: {input: script}}}
      answer: {mode: hashline, files: [{path: a.txt, after: "ONE\n", guessed: false}, {path: b.txt, after: null, guessed: false}]}
      reply: {type: proceed}
      inputs: [{tool_input: {file_path: "re:a.txt$", old_string: one, new_string: ONE}}, {tool_input: {file_path: "re:b.txt$", new_string: ""}}]

- about: A refused task leaves the list unchanged, and a blocked batch ends the turn.
  hooks:
    TaskCreated: [["", 'echo ''{"decision": "block", "reason": "VAGUE"}''']]
    PostToolBatch: [["", 'cat >>"$IN"; exit 2']]
  steps:
    - event: {type: toolCall, call: {id: a, name: todo, input: {op: init}, todos: {before: [], after: [{content: One, status: pending}, {content: Two, status: pending}]}}}
      reply: {type: block, reason: "The list is unchanged.\n\"One\": VAGUE\n\"Two\": VAGUE"}
    - event: {type: toolBatch, calls: [{call: {id: a, name: bash, input: {command: ls}}, text: out}]}
      effects: {endsTurn: true}
      inputs: [{tool_calls: [{tool_name: Bash, tool_use_id: a, tool_response: out}]}]
