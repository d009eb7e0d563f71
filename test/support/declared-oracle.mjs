// Reports what an installed DSH (0.1.7 or later) does with the presets declared in a home.
// It boots the `web` profile through DSH's public `profile-boot` export, on a temporary copy of the home.
// It shares no code with `server/src/probe/`, so tests can compare the two.
import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import http from 'node:http';
import { createRequire } from 'node:module';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const DEFAULT_PRESET = '@default';
const TIMEOUT_MS = 300_000;

const getMessage = (error) =>
  String(error?.message ?? error)
    .split('\n')
    .filter((line) => !/^\s+at /.test(line))
    .join('\n');

/** Boots DSH in a child process on a copy of `home`, and returns its report with local paths replaced by placeholders. */
export async function queryDsh({ dsh, home, presetIds = [], timeoutMs = TIMEOUT_MS }) {
  const nestedPackage = path.join(dsh, 'node_modules/@deepseek-ai/dsh');
  const packageDirectory = fs.realpathSync(fs.existsSync(nestedPackage) ? nestedPackage : dsh);
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'dsh-oracle-')));
  const [homeCopy, userDirectory, workingDirectory] = ['dsh', 'user', 'work'].map((name) => path.join(root, name));
  try {
    const isCopied = (file) => !/^(\.credentials\.yaml|\.env|sessions|storages|cache)$/.test(path.relative(home, file));
    fs.cpSync(home, homeCopy, { recursive: true, filter: isCopied });
    for (const directory of [userDirectory, workingDirectory]) fs.mkdirSync(directory);
    const child = fork(fileURLToPath(import.meta.url), ['--worker'], {
      cwd: workingDirectory,
      execArgv: [],
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      timeout: timeoutMs,
      killSignal: 'SIGKILL',
      env: { PATH: process.env.PATH, HOME: userDirectory, DSH_HOME: homeCopy, DSH_TELEMETRY_DISABLED: '1' },
    });
    let stderr = '';
    let report;
    child.stderr.on('data', (chunk) => {
      stderr += chunk;
    });
    child.on('message', (message) => {
      report = message;
    });
    child.send({ packageDirectory, presetIds });
    await new Promise((resolve) => child.on('exit', () => setTimeout(resolve, 50)));
    child.stderr.destroy();
    const json = JSON.stringify({
      ...(report ?? { boot: { ok: false, error: 'DSH exited or timed out' } }),
      stderr: getMessage(stderr),
    });
    return JSON.parse(
      json
        .replaceAll(homeCopy, '$DSH_HOME')
        .replaceAll(workingDirectory, '$CWD')
        .replaceAll(userDirectory, '$HOME')
        .replaceAll(fs.realpathSync(dsh), '$DSH_INSTALL'),
    );
  } finally {
    fs.rmSync(root, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Records each request body and answers 400, which ends the turn without a retry in every wire format. */
async function startMockModel() {
  const requests = [];
  const server = http.createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    if (body.startsWith('{')) requests.push(JSON.parse(body));
    response.writeHead(400, { 'content-type': 'application/json' }).end('{"error":{"message":"mock model"}}');
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return { port: server.address().port, requests };
}

/** Refuses every connection from this process except to the mock model. Child processes are not covered. */
function blockNetwork(mockPort) {
  const { connect } = net.Socket.prototype;
  net.Socket.prototype.connect = function (...args) {
    const first = Array.isArray(args[0]) ? args[0][0] : args[0];
    const { host, port } = typeof first === 'object' ? first : { port: first, host: args[1] };
    if (host === '127.0.0.1' && Number(port) === mockPort) return connect.apply(this, args);
    this.connecting = true;
    process.nextTick(() => this.destroy(new Error(`offline: refused a connection to ${host}:${port}`)));
    return this;
  };
}

/** DSH prints none of its log, so warnings and errors are collected through an extra exporter. */
function captureLogs(cordis, logs) {
  const exporter = {
    levels: { default: 2 },
    export: (message) =>
      message.type !== 'info' && logs.push(`${message.name}: ${getMessage(cordis.Logger.format(exporter, message))}`),
  };
  const { exporter: addExporter } = cordis.LoggerService.prototype;
  cordis.LoggerService.prototype.exporter = function (...args) {
    this.exporters.set(-1, exporter);
    return addExporter.apply(this, args);
  };
}

/** Creates a session and sends one message. `phase` names the first step that failed. */
async function inspectPreset({ ctx, modules, mockModel }, requestedId) {
  const report = { id: requestedId, ok: false, phase: 'mount' };
  try {
    const { id, broken } = await ctx.agentPresets.resolve(requestedId === DEFAULT_PRESET ? undefined : requestedId);
    report.resolvedId = id;
    if (broken) throw new Error(broken);
    const { provider, model } = ctx.agentDefaultModel.currentSelection();
    const { agent } = await ctx.agents.create({
      sessionId: `session-${randomUUID()}`,
      agentOptions: { provider, model },
      meta: { cwd: process.cwd(), agentPreset: id },
      setup: async (agentContext) => {
        await ctx.agentPresets.mount(agentContext, id);
      },
    });
    report.skills = (await ctx.get('skills')?.list({ cwd: process.cwd(), scope: agent }))?.map((skill) => skill.name);

    // The request is the ground truth: this assembly lacks Code Mode's sections and the tools of MCP servers that are still connecting.
    report.phase = 'prompt';
    const assembly = await ctx.systemPrompt.assemble(modules.agent.assembleContextFor(agent));
    report.sections = assembly.sections.filter(({ text }) => text).map(({ name, text }) => ({ name, text }));
    report.modelTools = assembly.tools.map((tool) => tool.name);
    report.prompt = modules.prompt.renderPrompt(assembly);

    report.phase = 'turn';
    mockModel.requests.length = 0;
    agent.followup(
      modules.llm.createUserMessage({ content: [{ type: 'text', text: 'Hello.' }], source: { kind: 'user' } }),
    );
    await agent.whenIdle();
    // Title generation is a separate request, so select the one that carries the prompt.
    const promptPrefix = JSON.stringify(report.prompt.split('\n')[0]).slice(1, -1);
    report.request = mockModel.requests.find((request) => JSON.stringify(request).includes(promptPrefix));
    if (!report.request) throw new Error('the model received no request with the assembled prompt');
    return { ...report, ok: true, phase: undefined };
  } catch (error) {
    return { ...report, error: getMessage(error) };
  }
}

async function runWorker({ packageDirectory, presetIds }) {
  const mockModel = await startMockModel();
  Object.assign(process.env, {
    DEEPSEEK_BASE_URL: `http://127.0.0.1:${mockModel.port}`,
    DEEPSEEK_API_KEY: 'placeholder',
  });
  blockNetwork(mockModel.port);
  const importFrom = (directory, name) =>
    import(pathToFileURL(createRequire(path.join(directory, 'package.json')).resolve(`@deepseek-ai/${name}`)));
  const baseDirectory = path.dirname(
    createRequire(path.join(packageDirectory, 'package.json')).resolve('@deepseek-ai/dsh-base/package.json'),
  );
  const logs = [];
  const report = { version: JSON.parse(fs.readFileSync(path.join(packageDirectory, 'package.json'))).version, logs };
  try {
    captureLogs(await importFrom(packageDirectory, 'cordis'), logs);
    const [appBoot, { runProfile }] = await Promise.all(
      ['dsh-app-boot', 'dsh/profile-boot'].map((name) => importFrom(packageDirectory, name)),
    );
    const [agent, llm, prompt] = await Promise.all(
      ['dsh-agent', 'dsh-llm', 'dsh-system-prompt'].map((name) => importFrom(baseDirectory, name)),
    );
    const args = ['--no-open', '--host', '127.0.0.1', '--port', '0'];
    const { ctx } = await runProfile({
      environment: appBoot.loadLayeredEnv('dsh'),
      profile: 'web',
      patchFiles: [],
      args,
    });
    Object.assign(report, {
      boot: { ok: true },
      roster: await ctx.get('agentPresets')?.list(),
      defaultPreset: ctx.get('agentPresets')?.defaultId,
      presets: [],
    });
    for (const id of presetIds)
      report.presets.push(await inspectPreset({ ctx, modules: { agent, llm, prompt }, mockModel }, id));
    process.send(report, () => ctx.fiber.dispose().finally(() => process.exit(0)));
    setTimeout(() => process.exit(0), 3000);
  } catch (error) {
    process.send({ ...report, boot: { ok: false, error: getMessage(error) } }, () => process.exit(0));
  }
}

if (process.argv[2] === '--worker' && process.send) {
  process.once('message', runWorker);
  process.once('disconnect', () => process.exit(1));
}
