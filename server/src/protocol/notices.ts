import { t } from '@vscode/l10n';
import type { Status } from './messages';

/** The notice for a release that is analysed with the snapshot of another release, if that is the case. */
export function describeApproximation({ release, approximatedBy }: Status): string | undefined {
  return (
    approximatedBy &&
    t(
      'DSH {0} has no release data and has not been introspected. The data of DSH {1} is used, so results may be incomplete.',
      release,
      approximatedBy,
    )
  );
}
