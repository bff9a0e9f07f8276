import { useEffect, useMemo } from 'preact/hooks';
import { connection } from '../connection/socket.ts';
import { Feed, type Filter } from './feed.ts';

export function useFeed(filter: Filter, pageSize: number) {
  const feed = useMemo(() => new Feed(filter, pageSize), [JSON.stringify(filter), pageSize]);
  const isOnline = connection.value === 'online';
  useEffect(() => (isOnline ? feed.follow() : undefined), [feed, isOnline]);
  return { ...feed.shown.value, showOlder: () => feed.showOlder() };
}
