import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { memo, memoBy } from '../base/memo';
import { canonical, expandTilde } from '../base/paths';
import { discoverInstallation, installationAt, type Machine } from '../disk/find-installation';
import { asStored, storedPath } from '../disk/spelling';
import { PLATFORMS } from '../model/code/script-scope';
import type { Files } from '../model/files';
import { Home, profilesIn } from '../model/home/home';
import type { Setup } from '../model/home/setup';
import { getProfileTemplate } from '../release/release';
import { DEFAULT_RELEASE, describeUnknownTarget, resolveTarget } from '../release/versions';
import { subjectOf, type Catalogs } from './catalogs';
import type { Options } from './options';

/** Turns one set of options into a home, a profile, an installation and a release. It follows changes on disk. */
export class Selection {
  readonly directory: string;
  private readonly named: string | undefined;

  constructor(
    private readonly files: Files,
    readonly options: Options,
    private readonly machine: Machine,
    private readonly catalogs: Catalogs,
  ) {
    const given = (...texts: (string | undefined)[]): string | undefined => {
      const text = texts.find((candidate) => candidate?.trim());
      return text && storedPath(expandTilde(text, machine.userHome));
    };
    this.directory = given(options.home, machine.env.DSH_HOME) ?? storedPath(join(machine.userHome, '.dsh'));
    this.named = given(options.installation, machine.env.DSH_INSTALL_DIR);
  }

  readonly installation = memo(() =>
    this.named
      ? installationAt(this.files, this.named)
      : discoverInstallation(this.files, this.directory, this.machine),
  );

  readonly profiles = memo(() => profilesIn(this.files, this.directory));

  readonly profile = memo((): string => {
    const { profile } = this.options;
    const [only, other] = this.profiles();
    return profile && isProfileName(profile) ? profile : only && !other ? only : 'web';
  });

  readonly subject = memo(() => {
    const installation = this.installation();
    return installation && subjectOf(this.files, installation, join(this.directory, 'profiles', this.profile()));
  });

  /** Options that name something that is not there. */
  get problems(): string[] {
    const { profile, target, patches = [] } = this.options;
    const problems = [
      this.named && !this.installation() && t('There is no DSH installation in {0}.', this.named),
      target && !this.target() && describeUnknownTarget(target),
      profile &&
        !this.profiles().includes(profile) &&
        !getProfileTemplate(this.home().setup.release, profile) &&
        t('There is no profile "{0}" in {1}.', profile, this.directory),
      ...patches.map((path) => !this.files.kind(canonical(path)) && t('There is no file {0}.', path)),
    ];
    return problems.filter((problem) => typeof problem === 'string' && problem !== '') as string[];
  }

  private readonly target = memo(() => resolveTarget(this.options.target ?? '', this.installation()?.version));

  private readonly setupAt = memoBy((version: string): Setup => {
    const { files, directory, options, machine } = this;
    const installation = this.installation();
    return {
      files,
      directory,
      userHome: machine.userHome,
      profile: this.profile(),
      project: options.project && asStored(options.project),
      overlays: options.patches?.map(storedPath) ?? [],
      installation,
      ...this.catalogs.resolve(this.subject(), version),
      isReleaseAssumed: !installation && !this.target(),
      platform: options.platform ?? PLATFORMS.find((name) => name === process.platform) ?? 'linux',
      at: this.setupAt,
    };
  });

  readonly home = memo(() => new Home(this.setupAt(this.target() ?? this.installation()?.version ?? DEFAULT_RELEASE)));
}

const isProfileName = (name: string): boolean => !/[\\/]|^(\.\.?|node_modules)$/.test(name);
