# Run these with `hookrig test`. `hookrig test --help` lists what a test can expect.
version: 1
tests:
  - name: the keyword asks for a short answer
    event: UserPromptSubmit
    given: { prompt: "TLDR: what does this module do?" }
    expect: { decision: none, context: three sentences }

  - name: other prompts are left alone
    event: UserPromptSubmit
    given: { prompt: "What does this module do?" }
    expect: { decision: none, context: false }
