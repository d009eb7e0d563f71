import { t } from '@vscode/l10n';
import { ProcessExecution, Task, tasks, TaskScope, workspace, type TaskExecution } from 'vscode';
import type { Command } from '../app';
import { presetOf } from './targets';

export const preview: Command = async (app, subject) => app.preview.show(await presetOf(app, subject));

export const verify: Command = async (app, subject) => app.verdicts.verify(await presetOf(app, subject));

/** As a task: no shell reads the arguments, and the output stays when DSH fails to start. */
export const run: Command = async ({ server }) => {
  if (!workspace.isTrusted) throw new Error(t("This runs the preset's code, so it needs a trusted workspace."));
  const { program, args, env } = await server.ask('launch');
  await Promise.all(tasks.taskExecutions.filter(({ task }) => task.definition.type === 'dsh').map(end));
  const execution = new ProcessExecution(program, args, { env });
  await tasks.executeTask(new Task({ type: 'dsh' }, TaskScope.Workspace, 'DSH', 'dsh', execution, []));
};

/** The next DSH needs the port. */
function end(running: TaskExecution): Promise<void> {
  return new Promise((resolve) => {
    const listener = tasks.onDidEndTask(({ execution }) => {
      if (execution !== running) return;
      listener.dispose();
      resolve();
    });
    running.terminate();
  });
}
