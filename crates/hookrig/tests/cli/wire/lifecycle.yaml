- about: A start gives context once, and fills the environment file.
  hooks:
    SessionStart: [["", 'cat >>"$IN"; echo "export A=1" >"$CLAUDE_ENV_FILE"; echo BRIEF']]
    Setup: [[init, 'cat >>"$IN"']]
  steps:
    - event: {type: sessionStart, source: startup, setup: init, existingContext: []}
      effects: {context: ["re:BRIEF"], shellPrefix: "re:^\\. .*\\.sh; $"}
      inputs: [{hook_event_name: Setup, trigger: init}, {source: startup}]
    - event: {type: sessionStart, source: resume, setup: null, existingContext: ["<system-reminder>\n\nBRIEF\n</system-reminder>"]}
      effects: {context: []}
    - event: {type: postCompact, automatic: true, summary: Short.}
      inputs: [{hook_event_name: SessionStart, source: compact}]

- about: The user reads why a prompt was blocked, and the model gets nothing of it.
  hooks:
    UserPromptSubmit: [["", 'grep -q secret && { echo NO-$((1+1)) >&2; exit 2; }; echo CONTEXT']]
    UserPromptExpansion: [[deploy, 'cat >>"$IN"; exit 2']]
  steps:
    - event: {type: prompt, text: hello, command: null}
      reply: {type: proceed}
      effects: {context: ["re:CONTEXT"]}
    - event: {type: prompt, text: a secret, command: null}
      reply: {type: block}
      effects: {context: [], notices: [{text: "re:^your prompt was not sent.*NO-2", quotesHook: true}]}
    - event: {type: prompt, text: /deploy now, command: {name: deploy, args: now, origin: project}}
      reply: {type: block}
      effects: {context: []}
      inputs: [{command_name: deploy, command_args: now, command_source: projectSettings}]

- about: A skill's hook runs once the skill is loaded, and only once if it says so.
  files:
    home/.claude/skills/tidy/SKILL.md: |
      ---
      hooks:
        Stop: [{hooks: [{type: command, command: cat >>"$IN", once: true}]}]
      ---
  steps:
    - event: &stop {type: stop, lastMessage: Done., backgroundTasks: []}
      inputs: []
    - event: *stop
      session: {skills: [{name: tidy, file: <<root>>/home/.claude/skills/tidy/SKILL.md}]}
      inputs: [{hook_event_name: Stop}]
    - event: *stop
      inputs: []

- about: PreCompact instructs the summary or prevents it, and ConfigChange refuses an edit.
  hooks:
    PreCompact: [[manual, 'cat >>"$IN"; echo KEEP'], [auto, exit 2]]
    ConfigChange: [["", exit 2]]
  steps:
    - event: {type: preCompact, automatic: false, instructions: Be brief}
      reply: {type: proceed, instructions: [KEEP]}
      inputs: [{trigger: manual, custom_instructions: Be brief}]
    - event: {type: preCompact, automatic: true, instructions: null}
      reply: {type: block}
      effects: {notices: [{text: "re:^compaction was skipped"}]}
    - event: {type: configChange, path: /a.json, source: user_settings}
      reply: {type: block}
      effects: {notices: [{text: "re:^the edit of /a.json is not applied"}]}

- about: Without a user nobody is notified.
  hooks: &notifying
    Notification: [["", 'cat >>"$IN"']]
    StopFailure: [[rate_limit, 'cat >>"$IN"']]
    SessionEnd: [["", 'cat >>"$IN"']]
  steps:
    - event: {type: idle}
      inputs: []
    - event: {type: stopFailure, status: 429, message: Slow down}
      inputs: [{error: rate_limit, error_details: Slow down}]
    - event: {type: sessionEnd, reason: other}
      inputs: [{reason: other}]

- about: With approximations, notifications go out at once.
  host: {approximate: true}
  hooks: *notifying
  steps:
    - event: {type: approvalWaiting, call: {id: a, name: bash, input: {command: ls}}}
      inputs: [{notification_type: permission_prompt, message: "re:to use Bash$"}]
    - event: {type: idle}
      inputs: [{notification_type: idle_prompt}]
