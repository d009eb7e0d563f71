- insert:
    - id: preset-reviewer
      name: '@deepseek-ai/dsh-agent-preset'
      config:
        id: reviewer
        name: Code reviewer
        description: Reads the change, runs the tests, and reports what it finds.
        plugins:
          - id: persona
            name: '@deepseek-ai/dsh-persona'
            config:
              prefix: |-
                You review the code in the working directory.
                Report faults first, then risks, then matters of taste.

          - id: tool-bash
            name: '@deepseek-ai/dsh-tool-bash'
            disabled: !!js process.platform === 'win32'

          - id: tool-pwsh
            name: '@deepseek-ai/dsh-tool-pwsh'
            disabled: !!js process.platform !== 'win32'

          - id: tool-fs
            name: '@deepseek-ai/dsh-tool-fs'

          - id: tool-web
            name: '@deepseek-ai/dsh-tool-web'
            config:
              searchTimeoutMs: 30000

          - id: planning
            name: cordis:group
            group: true
            isolate:
              planMode: true
            config:
              - id: plan-mode
                name: '@deepseek-ai/dsh-plan-mode'
                config:
                  section: List the files that you will read before you read them.

          - id: skill-filesystem
            name: '@deepseek-ai/dsh-skill-filesystem'
            config:
              customSkillDirs:
                - !!js "process.getBuiltinModule('node:url').fileURLToPath(new URL('presets/reviewer/skills/', baseUrl))"

          - id: tool-skill
            name: '@deepseek-ai/dsh-tool-skill'

- insert:
    - id: preset-writer
      name: '@deepseek-ai/dsh-agent-preset'
      config:
        id: writer
        name: Writer
        description: Edits prose. It has files and no shell.
        plugins:
          - id: persona
            name: '@deepseek-ai/dsh-persona'
            config:
              prefix: You edit prose. Keep the author's voice, and prefer the shorter word.

          - id: tool-fs
            name: '@deepseek-ai/dsh-tool-fs'

          - id: tool-ask-user
            name: '@deepseek-ai/dsh-tool-ask-user'

- insert:
    - id: preset-mend-me
      name: '@deepseek-ai/dsh-agent-preset'
      config:
        id: mend-me
        name: Mend me
        description: Four mistakes, each with a quick fix.
        plugins:
          - id: persona
            name: '@deepseek-ai/dsh-persona'
            config:
              prefix: You are a helpful agent, powered by {{modle}}.

          - id: tool-fs
            name: '@deepseek-ai/dsh-tool-fss'

          - id: tool-bash
            name: '@deepseek-ai/dsh-tool-bash'
            disabled: process.platform === 'win32'

          - id: plan-mode
            name: '@deepseek-ai/dsh-plan-mode'
            config:
              section: Plan before you act.
