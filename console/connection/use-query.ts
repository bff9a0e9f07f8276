import { useEffect, useState } from 'preact/hooks';
import type { ConsoleMethods } from '../../src/surfaces/console-api/messages.ts';
import { call, connection, type Result } from './socket.ts';

export interface Query<Data> {
  data?: Data;
  error?: string;
  reload(): void;
}

/** Asks the host now, after each reconnection, and `everyMs` after each answer. */
export function useQuery<Method extends keyof ConsoleMethods>(
  method: Method,
  params: Parameters<ConsoleMethods[Method]>[0],
  everyMs?: number,
): Query<Result<Method>> {
  const [answer, setAnswer] = useState<{ data?: Result<Method>; error?: string }>({});
  const [round, setRound] = useState(0);
  const reload = () => setRound((last) => last + 1);
  const isOnline = connection.value === 'online';

  useEffect(() => {
    if (!isOnline) return;
    let isWanted = true;
    let timer: number | undefined;
    void call(method, params)
      .then(
        (data) => ({ data }),
        (error: Error) => ({ error: error.message }),
      )
      .then((latest) => {
        if (!isWanted) return;
        setAnswer(latest);
        if (everyMs) timer = window.setTimeout(reload, everyMs);
      });
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [method, JSON.stringify(params), everyMs, isOnline, round]);

  return { ...answer, reload };
}
