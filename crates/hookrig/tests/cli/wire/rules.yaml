- about: A deny rule names itself and its file, holds in a subagent, and leaves other tools unreported.
  files:
    project/.claude/settings.json: {permissions: {deny: ["Bash(unclosed", "Bash(mkdir *)"]}}
  steps:
    - event: {type: toolCall, call: &mkdir {id: a, name: bash, input: {command: mkdir a}}}
      reply: {type: block, reason: 're:deny rule Bash\(mkdir \*\) at <<root>>/project/.claude/settings.json:'}
    - event: {type: toolCall, call: &ls {id: a, name: bash, input: {command: ls}}}
      reply: {type: proceed, approved: false}
    - event: {type: toolCall, call: {id: a, name: web_search, input: {query: a}}}
      reply: {type: unhooked}
    - event: {type: toolCall, call: *ls, ahead: [write]}
      reply: {type: postpone}
    - event: {type: toolCall, call: {id: a, name: eval, input: {language: py, code: "x = 1\n!mkdir a"}}}
      reply: {type: block}
    - event: {type: toolCall, call: {id: a, name: eval, input: {language: py, code: "import os\nos.system('mkdir a')"}}}
      reply: {type: block}
    - event: {type: toolCall, call: {id: a, name: novel, input: {}}}
      effects: {notices: [{text: "re:novel tool .* your Bash guards"}]}
    - event: {type: permissionRequest, call: *mkdir}
      reply: {type: block}
    - session: {key: 2, agent: {id: s, kind: task, isForAHook: false}}
      event: {type: toolCall, call: *mkdir}
      reply: {type: block}

- about: Rules judge the call as hooks have rewritten it, and a hook's allow lifts nothing.
  hooks:
    PreToolUse: [[Bash, 'grep -q "mkdir a" && c=ls || c="mkdir b"; echo "{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"allow\", \"updatedInput\": {\"command\": \"$c\"}}}"']]
  files:
    project/.claude/settings.json: {permissions: {deny: ["Bash(mkdir *)"]}}
  steps:
    - event: {type: toolCall, call: *mkdir}
      reply: {type: proceed, input: {command: ls}}
    - event: {type: toolCall, call: *ls}
      reply: {type: block, reason: "re:deny rule"}

- about: An ask rule goes to the user, whose yes stands for the agent's own approval.
  host: {interactive: true}
  files:
    home/.claude/settings.json: {permissions: {ask: ["Bash(mkdir *)"], allow: [Bash]}}
  steps:
    - event: {type: permissionRequest, call: *mkdir}
      reply: {type: ask}
    - event: {type: toolCall, call: *mkdir}
      reply: {type: ask, question: {message: "re:ask rule Bash.* at .*settings.json", refusal: "re:ask rule"}}
    - event: {type: permissionRequest, saved: $saved, call: *mkdir}
      reply: {type: allow}

- about: A PermissionRequest hook answers an ask rule, but cannot change the call into a denied one.
  hooks:
    PermissionRequest: [[Bash, 'grep -q "mkdir a" && c="mkdir b" || c="rm b"; echo "{\"hookSpecificOutput\": {\"hookEventName\": \"PermissionRequest\", \"decision\": {\"behavior\": \"allow\", \"updatedInput\": {\"command\": \"$c\"}}}}"']]
  files:
    project/.claude/settings.json: {permissions: {ask: ["Bash(mkdir *)"], deny: ["Bash(rm *)"]}}
  steps:
    - event: {type: toolCall, call: *mkdir}
      reply: {type: proceed, approved: true, input: {command: mkdir b}}
    - event: {type: toolCall, call: {id: b, name: bash, input: {command: mkdir c}}}
      reply: {type: block, reason: 're:Bash\(rm \*\)'}
    - event: {type: permissionRequest, call: *ls}
      reply: {type: block, reason: 're:Bash\(rm \*\)'}

- about: Allow rules answer the agent's question only for the whole call, and a project's wait for trust.
  files:
    home/.claude/settings.json: {permissions: {allow: ["Bash(mkdir *)", "Edit(src/**)", mcp__notes]}}
    project/.claude/settings.json: {permissions: {allow: ["Bash(touch *)"]}}
  steps:
    - event: {type: permissionRequest, call: *mkdir}
      reply: {type: allow}
    - event: {type: permissionRequest, call: {id: a, name: bash, input: {command: mkdir a, env: {PATH: .}}}}
      reply: {type: ask}
    - event: {type: permissionRequest, call: &touch {id: a, name: bash, input: {command: touch a}}}
      reply: {type: ask}
    - event: {type: permissionRequest, call: {id: a, name: eval, input: {language: py, code: "import os\nos.system('mkdir a')"}}}
      reply: {type: ask}
    - event: {type: permissionRequest, call: {id: a, name: write, input: {path: src/a, content: ""}}}
      reply: {type: allow}
    - event: {type: permissionRequest, call: {id: a, name: mcp__notes_add, mcp: {server: notes, source: user, tool: add}, input: {}}}
      reply: {type: allow}

- about: Rules that a hook adds hold for the session and its subagents, and for no other session.
  hooks:
    PermissionRequest:
      - - Bash
        - >-
          cat >>"$IN"; echo '{"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow", "updatedPermissions": [
          {"type": "addRules", "behavior": "allow", "destination": "session", "rules": [{"toolName": "Bash", "ruleContent": "touch *"}]},
          {"type": "addRules", "behavior": "deny", "destination": "session", "rules": [{"toolName": "WebSearch"}]},
          {"type": "setMode", "mode": "plan", "destination": "session"}]}}}'
  steps:
    - event: {type: permissionRequest, call: *ls}
      effects: {notices: [{text: "re:setMode.* is not applied"}]}
    - event: {type: permissionRequest, call: *touch}
      reply: {type: allow}
      inputs: []
    - session: {key: 2, agent: {id: s, kind: task, isForAHook: false}}
      event: {type: toolCall, call: &search {id: a, name: web_search, input: {query: a}}}
      reply: {type: block, reason: "re:deny rule WebSearch of this session"}
    - session: {key: 3, id: other, agent: null}
      event: {type: toolCall, call: *search}
      reply: {type: proceed}

- about: A search's result leaves out denied files, for the model and for hooks.
  hooks:
    PostToolUse: [[Grep, 'cat >>"$IN"']]
  files:
    project/.claude/settings.json: {permissions: {deny: ["Read(secrets/**)"]}}
  steps:
    - event: {type: toolCall, call: &grep {id: a, name: grep, input: {pattern: x}}}
      reply: {type: proceed, wantsResult: true, filtersResult: true}
    - event:
        type: toolResult
        call: *grep
        saved: $saved
        result:
          content: [{type: text, text: "# a.txt#1F2E\n*1:x\n\n# sub/\n## secrets/\n### k#AB12\n*1:x hidden\n\n## z/\n### b\n*2:x"}]
          details: {files: [a.txt, sub/secrets/k, sub/z/b]}
          <<: &ended {isError: false, interrupted: false, durationMs: 1}
      reply: {content: [{text: "re:^# a.txt#1F2E\n.1:x\n\n# sub/\n## secrets/\n\n## z/\n### b\n.2:x\n\n.Some files are left out.*Read.secrets"}]}
      inputs: [{tool_response: {filenames: [a.txt, sub/z/b]}}]
    - event:
        type: toolResult
        call: *grep
        saved: $saved
        result: {content: [{type: text, text: "*1:x hidden"}], details: {files: [a.txt, secrets/k]}, <<: *ended}
      reply: {content: [{text: "re:^This result cannot be shown"}]}
    - event:
        type: toolResult
        call: {id: a, name: glob, input: {path: "**"}}
        saved: null
        result: {content: [{type: text, text: "a.txt\n# secrets/\nk"}], details: {files: [a.txt, secrets/k]}, <<: *ended}
      reply: {content: [{text: "re:^a.txt\n\n.Some files"}]}

- about: In the user's settings, /x starts from their own folder. A repository's guards hold in its subfolders.
  files:
    home/.claude/settings.json: {permissions: {deny: ["Read(/own)", "Agent(Explore)", "Skill(deploy)"]}}
    project/.claude/settings.json: {permissions: {deny: ["Read(/sub/key)", "WebFetch(domain:a.test)"]}}
    project/sub/key: ""
  steps:
    - session: {workspace: <<root>>/project/sub, cwd: <<root>>/project/sub}
      event: {type: toolCall, call: {id: a, name: read, input: {path: "key:1-2"}}}
      reply: {type: block, reason: "re:deny rule"}
    - event: {type: toolCall, call: {id: a, name: write, input: {path: <<root>>/home/.claude/own, content: ""}}}
      reply: {type: block, reason: "re:deny rule"}
    - event: {type: toolCall, call: {id: a, name: write, input: {path: own, content: ""}}}
      reply: {type: proceed}
    - event: {type: toolCall, call: {id: a, name: read, input: {path: "https://a.test/x"}}}
      reply: {type: block, reason: "re:deny rule"}
    - event: {type: toolCall, call: {id: a, name: read, input: {path: "skill://deploy"}}}
      reply: {type: block, reason: "re:deny rule"}
    - event: {type: toolCall, call: {id: a, name: task, input: {agent: scout, task: Look}}}
      reply: {type: block, reason: "re:deny rule"}
