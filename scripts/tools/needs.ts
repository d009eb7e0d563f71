/** A program that this machine lacks and that we cannot install. The message says how to get it. */
export class Missing extends Error {}

/** Provides each in turn, and returns what to tell the user of those that are missing. */
export async function lacking(...needs: readonly (() => unknown)[]): Promise<string[]> {
  const messages: string[] = [];
  for (const provide of needs) {
    try {
      await provide();
    } catch (error) {
      if (!(error instanceof Missing)) throw error;
      messages.push(error.message);
    }
  }
  return messages;
}
