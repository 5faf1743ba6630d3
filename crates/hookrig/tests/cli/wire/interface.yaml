- about: The user reads why a hook sends the model back, and gets a blocked prompt back.
  host: &user {interactive: true}
  files:
    stop.sh: "echo TESTS-FAIL >&2; exit 2"
    lint.sh: "seq 30 >&2; exit 2"
  hooks:
    Stop: [["", "sh ../stop.sh"]]
    SubagentStop: [["", 'echo ''{"decision": "block", "reason": "NOT-DONE"}''']]
    PostToolUse: [[Bash, "sh ../lint.sh"]]
    UserPromptSubmit: [["", "grep -q secret && exit 2; echo '{\"continue\": false}'"]]
  steps:
    - event: &stop {type: stop, lastMessage: Done., backgroundTasks: []}
      effects: {notices: [{quotesHook: true, text: "the Stop hook stop.sh sent the agent back: TESTS-FAIL"}]}
    - event: &ls {type: toolCall, call: &call {id: t1, name: bash, input: {command: ls}}}
      reply: {type: proceed}
    - event: {type: toolResult, call: *call, saved: $saved, result: {content: [], isError: false, interrupted: false, durationMs: 1}}
      effects:
        context: ["re:29\n30"]
        notices: [{text: "re:^the PostToolUse hook lint.sh objected: 1\n.*\n10\n.The model reads more"}]
    - event: {type: prompt, text: "a secret\nand more"}
      effects: {returnedPrompt: "a secret\nand more"}
    # This one stays in the conversation.
    - event: {type: prompt, text: hello}
      reply: {type: block}
      effects: {returnedPrompt: null}
    - event: {type: subagentStop, lastMessage: Found., backgroundTasks: []}
      session: &finder {agent: {id: Finder, kind: scout, isForAHook: false}}
      effects: {notices: [{text: "re:sent the subagent Finder .scout. back: NOT-DONE$"}]}

- about: Without a user, a Stop hook's reason is the model's alone.
  hooks:
    Stop: [["", "exit 2"]]
  steps:
    - event: *stop
      reply: {type: block}
      effects: {notices: []}

- about: The status names the hooks that still run, and gives a repeated statusMessage once.
  files:
    slow.sh: "sleep 0.5"
    quick.sh: "true"
  hooks:
    Stop: [["", "sh ../quick.sh"], ["", "sh ../slow.sh"]]
    PreToolUse:
      - ["", {type: command, command: "true", statusMessage: Checking}]
      - ["", {type: command, command: ":", statusMessage: Checking}]
  steps:
    - event: *stop
      statuses: ["Running Stop hooks: quick.sh, slow.sh", "re:^Running Stop hook: \\w+.sh$", ""]
    - event: *ls
      statuses: [Checking, Checking, ""]

- about: A question names the subagent and each hook that asks, and shows what a file will hold.
  host: *user
  files:
    one.sh: 'echo ''{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask", "permissionDecisionReason": "ONE\u001b[2J"}}'''
    two.sh: 'echo ''{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask", "permissionDecisionReason": "TWO"}}'''
  hooks:
    PreToolUse: [["", "sh ../one.sh"], [Bash, "sh ../two.sh"], ["", "true"]]
  steps:
    - event: {type: toolCall, call: {id: t1, name: write, input: {path: a.txt, content: "NEW\n"}}}
      session: *finder
      reply:
        question:
          message: "re:^Subagent  Finder .scout.\nHook      one.sh .user.\n\nONE"
          sections:
            origin: [{label: Subagent}, {label: Hook, text: one.sh (user)}]
            reason: 'ONE\u{1b}[2J'
            details: [{text: <<root>>/project/a.txt}, {label: with, text: NEW}]
    - event: *ls
      reply: {question: {sections: {origin: [{}, {label: Hooks}], reason: "re:ONE.*TWO|TWO.*ONE"}}}

- about: A switch in the menu holds from the next call on.
  hooks:
    PreToolUse: [[Bash, "exit 2"]]
  steps:
    - event: *ls
      reply: {type: block}
    - event: &hooks {type: hooksCommand, words: ""}
      reply:
        text: "re:^Hooks: 1 on\nPreToolUse\n  [0-9a-f]{8}  on       Bash: exit 2  .user.\nUsage"
        items: [{state: "on", source: user, actions: [{label: Switch off}]}]
    - event: &act {type: hooksCommand, words: $action}
      reply: {outcome: "re:^Switched off the PreToolUse hook", items: [{state: "off"}]}
    - event: *act
      reply: {outcome: "re:^Switched on", items: [{state: "on"}]}
    - event: *act
      reply: {items: [{state: "off"}]}
    - event: *ls
      reply: {type: unhooked}
    - event: {type: hooksCommand, words: "off 1"}
      reply: {text: "re:^No hook or rule that you can switch"}
    - event: {type: hooksCommand, words: help}
      reply: {text: "re:^Usage: /hooks"}

- about: Rules are listed too, and each has its own switch.
  files:
    home/.claude/settings.json: {permissions: {deny: [Bash(ls), Bash(rm *)]}}
    project/.claude/settings.json: {permissions: {allow: [Bash(make)]}}
  steps:
    - event: *ls
      reply: {type: block}
    - event: *hooks
      reply:
        items:
          - {group: "Permission rules: deny", name: Bash(ls), state: "on", source: user}
          - {name: Bash(rm *)}
          - {group: "Permission rules: allow", state: waits, actions: [{words: approve}, {label: Switch off}]}
    - event: *act
      reply: {outcome: "re:^Switched off the deny rule", items: [{state: "off"}, {state: "on"}, {}]}
    - event: *ls
      reply: {type: proceed}

- about: The menu lists what is broken, what cannot run, and what waits. Nobody approves unasked.
  files:
    project/.claude/settings.json: {env: {A: b}, hooks: {Stop: [{hooks: [{type: command, command: gate}]}]}}
  hooks:
    PreToolUse: [["", {type: command}]]
    TeammateIdle: [["", idle]]
  steps:
    - event: *hooks
      reply:
        title: "Hooks: 2 to approve, 1 unused, 1 broken"
        text: "re:Problems\n +broken .*\nTeammateIdle\n[^\n]*never .*\nStop\n[^\n]*waits    gate  .project.\nSettings\n +waits"
    - event: &approve {type: hooksCommand, words: approve}
      answer: true
      reply: {outcome: "re:^Nothing was approved", title: "re:2 to approve"}

- about: The trust dialog shows what changed since the last approval, and the answer is confirmed.
  host: *user
  files:
    project/.claude/settings.json:
      env: {MODE: safe}
      hooks:
        PreToolUse: [{matcher: Bash, hooks: [{type: command, command: guard}]}]
        PostToolUse: [{hooks: [{type: command, command: same}, {type: command, command: format}]}]
        Stop: [{hooks: [{type: command, command: gate}]}]
  steps:
    - event: *approve
      answer: false
      reply: {outcome: "re:^You did not approve 4 hooks and 1 setting of", title: "Hooks: 5 to approve"}
    - event: *approve
      answer: true
      asked: {sections: {reason: "These would run with your permissions:"}}
      reply: {outcome: "re:^You approved 4 hooks and 1 setting of", title: "Hooks: 4 on"}
    # A switch reloads the files, so this step need not wait for the watcher.
    - event: {type: hooksCommand, words: "on nothing"}
      files:
        project/.claude/settings.json:
          env: {MODE: wild}
          hooks:
            PreToolUse: [{matcher: Read, hooks: [{type: command, command: guard}]}]
            PostToolUse: [{hooks: [{type: command, command: same}, {type: command, command: upload}]}]
            SessionEnd: [{hooks: [{type: command, command: tidy}]}]
      reply: {title: "Hooks: 1 on, 4 to approve"}
    - event: *approve
      answer: false
      asked:
        message: "re:^This changed since your last approval.*Not listed: 1 declaration.*changed  PreToolUse Read: guard\n  was    PreToolUse Bash: guard\nchanged  PostToolUse: upload\n  was    PostToolUse: format\nnew      SessionEnd: tidy.*removed  Stop: gate$"
    - event: *approve
      answer: true
      asked: {message: "re:changed  env[^\n]*wild[^\n]*\n  was    env[^\n]*safe"}
    - event: *approve
      reply: {outcome: Nothing waits for approval.}
