- id: persona
  name: '@deepseek-ai/dsh-persona'
  config:
    text: You are a helpful agent, powered by {{modle}}.

- id: tool-fs
  name: '@deepseek-ai/dsh-tool-fss'

- id: tool-bash
  name: '@deepseek-ai/dsh-tool-bash'
  disabled: process.platform === 'win32'

- id: plan-mode
  name: '@deepseek-ai/dsh-plan-mode'
  config:
    section: Plan before you act.
