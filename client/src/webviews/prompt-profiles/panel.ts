import { useEffect, useState } from 'preact/hooks';
import type { AnswerTo, Operation, ParamsOf } from '../../../../server/src/protocol/messages';
import { post } from '../post';
import type { Call, FromPage, QUERIES, ToPage } from './messages';

// The page's side of the conversation with its panel.

let lastCall = 0;

export const tell = (message: FromPage): void => post(message);

/** Returns the way to stop listening. */
export function listen(hear: (message: ToPage) => void): () => void {
  const listener = ({ data }: MessageEvent<ToPage>): void => hear(data);
  window.addEventListener('message', listener);
  return () => window.removeEventListener('message', listener);
}

function call(request: Call): Promise<unknown> {
  const id = ++lastCall;
  tell({ ...request, id });
  return new Promise((resolve, reject) => {
    const stop = listen((message) => {
      if (message.kind !== 'reply' || message.id !== id) return;
      stop();
      if (message.error === undefined) resolve(message.value);
      else reject(new Error(message.error));
    });
  });
}

/** Rejects with the reason for a refusal. */
export const perform = (operation: Operation): Promise<unknown> => call({ kind: 'perform', operation });

/** The answer to a query, asked again whenever it may have changed. With null, nothing is asked. */
export function useAnswer<Name extends (typeof QUERIES)[number]>(
  name: Name,
  params: ParamsOf<Name> | null,
): { value?: AnswerTo<Name>; error?: string } {
  const [answer, setAnswer] = useState({});
  useEffect(() => {
    if (params === null) return setAnswer({});
    let isWanted = true;
    const ask = (): Promise<unknown> =>
      call({ kind: 'ask', name, params }).then(
        (value) => isWanted && setAnswer({ value }),
        (error: Error) => isWanted && setAnswer({ error: error.message }),
      );
    const stop = listen(({ kind }) => kind === 'changed' && ask());
    void ask();
    return () => {
      isWanted = false;
      stop();
    };
  }, [name, JSON.stringify(params)]);
  return answer;
}
