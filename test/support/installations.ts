import { delimiter } from 'node:path';
import { installationAt } from '../../server/src/disk/find-installation';
import { LiveFiles } from '../../server/src/disk/live-files';
import { TestHome } from './home';

/** The real installations that `DSH_INSTALLATIONS` names, separated like PATH. */
export const INSTALLATIONS = (process.env.DSH_INSTALLATIONS ?? '')
  .split(delimiter)
  .filter(Boolean)
  .map((location) => {
    const installation = installationAt(new LiveFiles(), location);
    if (!installation) throw new Error(`DSH_INSTALLATIONS names ${location}, which holds no DSH.`);
    return installation;
  });

export const DECLARING_INSTALLATIONS = INSTALLATIONS.filter(({ declaresPresets }) => declaresPresets);

/** A scratch home on a real installation that has been introspected. */
export async function openHome({ directory }, files = {}, options = {}) {
  const home = new TestHome(files, { installation: directory, platform: undefined, ...options });
  await home.workspace.learn();
  return home;
}
