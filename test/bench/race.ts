import { join } from 'node:path';
import { PRESET } from '../support/home';
import { LspClient, uriOf } from '../support/lsp';
import { ROOT } from '../support/places';
import { homeOf, scaledPreset } from './inputs';
import { median, printTable, timed } from './measure';
import { peakMiB, Typist } from './typing';

/** The peer waits this long before it validates. */
const PEER_WAIT_MS = 200;
const [STARTS, EDITS] = [5, 60];

function startPeer() {
  const yaml = {
    validate: true,
    completion: true,
    hover: true,
    schemaStore: { enable: false },
    kubernetesCRDStore: { enable: false },
    customTags: ['tag:yaml.org,2002:js scalar'],
    schemas: { [uriOf(join(ROOT, 'schemas/agent.cordis.schema.json'))]: '**/.agent-presets/*/agent.cordis.yml' },
  };
  const settings = (section) => (section === 'yaml' ? yaml : {});
  return new LspClient().start([join(ROOT, 'node_modules/yaml-language-server/bin/yaml-language-server'), '--stdio'], {
    settings,
  });
}

async function measure(start, path, wait) {
  const times = { start: [], edit: [], completion: [], hover: [] };
  let client, typist;
  for (let run = 0; run < STARTS; run++) {
    client?.stop();
    times.start.push(
      await timed(async () => {
        (client = await start()).open(path);
        await (typist = new Typist(client, path)).verdict(true);
      }),
    );
  }
  for (let run = 0; run < EDITS; run++) {
    times.edit.push(await timed(() => typist.type(String((run % 9) + 1))));
    times.hover.push(await timed(() => typist.hover()));
    const settled = typist.type('x');
    times.completion.push(await timed(() => typist.complete()));
    await settled;
  }
  const memory = peakMiB(client);
  client.stop();
  return {
    'Start to first diagnostics, ms': median(times.start) - wait,
    'Edit to diagnostics, ms': median(times.edit) - wait,
    'Completion, ms': median(times.completion),
    'Hover, ms': median(times.hover),
    'Peak memory, MiB': memory,
  };
}

/** Against yaml-language-server with our full schema. */
export async function race() {
  for (const scale of [1, 10]) {
    const text = scaledPreset(scale);
    const home = homeOf(1, text);
    const peer = await measure(startPeer, home.path(PRESET), PEER_WAIT_MS);
    const ours = await measure(() => LspClient.ours(home), home.path(PRESET), 0);
    const ratio = Object.fromEntries(
      Object.keys(ours).map((name) => [name, `${(peer[name] / ours[name]).toFixed(1)}x`]),
    );
    printTable(`${text.split('\n').length} lines`, { Peer: peer, Ours: ours, Ratio: ratio });
  }
}
