- id: persona
  name: '@deepseek-ai/dsh-persona'
  config:
    text: You edit prose. Keep the author's voice, and prefer the shorter word.

- id: tool-fs
  name: '@deepseek-ai/dsh-tool-fs'

- id: tool-ask-user
  name: '@deepseek-ai/dsh-tool-ask-user'
