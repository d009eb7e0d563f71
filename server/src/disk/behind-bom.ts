import type { Position } from 'vscode-languageserver-types';
import { SourceFile } from '../yaml/source-file';

/** The text of an editor that keeps the byte order mark as its first character, and so counts it in the first line. */
export class BehindBom extends SourceFile {
  override positionAt(offset: number): Position {
    return shifted(super.positionAt(offset), 1);
  }

  override offsetAt(position: Position): number {
    return super.offsetAt(shifted(position, -1));
  }
}

const shifted = ({ line, character }: Position, by: number): Position => ({
  line,
  character: line === 0 ? Math.max(0, character + by) : character,
});
