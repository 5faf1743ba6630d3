- about: Blocks in a row are capped. A tool call resets the count, and a prompt the whole loop.
  files:
    home/.claude/settings.json:
      env: {CLAUDE_CODE_STOP_HOOK_BLOCK_CAP: "2"}
      hooks: {Stop: [{hooks: [{type: command, command: 'cat >>"$IN"; echo ''{"decision": "block", "reason": "GO-ON"}'''}]}]}
  steps:
    - event: &stop {type: stop, lastMessage: Done., backgroundTasks: []}
      reply: {type: block, reason: "re:GO-ON"}
      inputs: [{hook_event_name: Stop, stop_hook_active: false, last_assistant_message: Done.}]
    - event: *stop
      reply: {type: block}
      inputs: [{stop_hook_active: true}]
    - event: *stop
      session: {toolCalls: 1}
      reply: {type: block}
      inputs: [{stop_hook_active: true}]
    - event: *stop
      reply: {type: block}
    - event: *stop
      reply: {type: proceed}
      effects: {notices: [{text: "re:overruled after 2 blocks"}]}
    - event: *stop
      inputs: [{stop_hook_active: false}]
    - event: *stop
      session: {promptId: p2}
      inputs: [{stop_hook_active: false}]

- about: A subagent's loop outlasts its parent's next prompt.
  hooks:
    SubagentStop: [[Explore, 'cat >>"$IN"; exit 2']]
  steps:
    - event: &subagent {type: subagentStop, lastMessage: Found., backgroundTasks: []}
      session: {agent: {id: Finder, kind: scout, isForAHook: false}}
      reply: {type: block}
      inputs: [{hook_event_name: SubagentStop, agent_type: Explore, stop_hook_active: false, agent_transcript_path: "re:agent-Finder.jsonl$"}]
    - event: *subagent
      session: {promptId: p2}
      inputs: [{stop_hook_active: true}]

- about: Context alone continues the turn.
  hooks:
    Stop: [["", 'echo ''{"hookSpecificOutput": {"hookEventName": "Stop", "additionalContext": "MORE"}}''']]
  steps:
    - event: *stop
      reply: {type: block, reason: "re:MORE"}
      effects: {context: []}

- about: Ending the turn beats a block.
  hooks:
    Stop: [["", 'echo ''{"decision": "block", "reason": "GO-ON", "continue": false, "stopReason": "OVER"}''']]
  steps:
    - event: *stop
      reply: {type: proceed}
      effects: {notices: [{text: OVER}]}
