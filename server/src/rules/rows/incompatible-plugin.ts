import { basename, dirname } from 'node:path';
import { jsonOf, packageAround, packageNameOf } from '../../model/code/packages';
import { findIncompatibility } from '../../model/home/compatibility';
import { findJsonString } from '../json-span';
import type { Rule } from '../rule';

export const incompatiblePlugin: Rule = {
  code: 'incompatible-plugin',
  about:
    "From 0.1.7, DSH skips a plugin or bundle whose version range excludes the running release, unless the profile's `compatibility.json` allows it. A range such as `>=0.4.0` excludes the prereleases of 0.4.0.",
  start({ row, module }, { home, host, report }) {
    if (!home.setup.release.features.peerGating || !row.name) return;
    const owner =
      module.kind === 'file' && module.path
        ? packageAround(home.files, dirname(module.path))
        : module.kind === 'package' &&
          !home.setup.release.layout.modules.includes(row.name) &&
          host.findPackage(packageNameOf(row.name));
    // A bundle's own range is reported once, in its manifest.
    const incompatibility =
      owner &&
      owner.directory !== host.candidatePackage()?.directory &&
      findIncompatibility(host, {
        name: module.kind === 'package' ? packageNameOf(row.name) : basename(owner.directory),
        ...owner.manifest,
      });
    if (incompatibility) report({ at: row.head, severity: 'warning', message: incompatibility.message });
  },
  file({ home, file, role, report }) {
    const manifest = role === 'bundle' && !home.setup.isReleaseAssumed && jsonOf(file);
    const incompatibility =
      manifest &&
      findIncompatibility(home.findBundleHost(file.path) ?? home.host, {
        name: basename(dirname(file.path)),
        ...manifest,
      });
    if (!incompatibility) return;
    const { key, message } = incompatibility;
    report({
      at: findJsonString(file, key, key === 'dsh' ? 'engines' : 'peerDependencies'),
      severity: 'warning',
      message,
    });
  },
};
