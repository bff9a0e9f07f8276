import { useLayoutEffect, useRef } from 'preact/hooks';

const NEAR_END_PX = 32;

/** Props for a scrolling element that follows its end as it grows, unless the person has scrolled back. */
export function useTail<Scroller extends HTMLElement>() {
  const ref = useRef<Scroller>(null);
  const isFollowing = useRef(true);
  useLayoutEffect(() => {
    if (isFollowing.current) ref.current?.scrollTo({ top: ref.current.scrollHeight });
  });
  function onScroll({ currentTarget: box }: { currentTarget: Scroller }) {
    isFollowing.current = box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_END_PX;
  }
  // A keyboard can scroll only what it can focus.
  return { ref, onScroll, tabIndex: 0 };
}
