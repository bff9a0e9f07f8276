import { computed, signal } from '@preact/signals';

const read = () => location.hash.split('/').slice(1);

/** `#/settings/tokens` is `['settings', 'tokens']`. */
export const route = signal(read());
addEventListener('hashchange', () => {
  route.value = read();
});

// The same width as in shell.css.
const narrow = matchMedia('(max-width: 899px)');
const isNarrow = signal(narrow.matches);

export const isChatOpen = signal(!narrow.matches);
narrow.addEventListener('change', () => {
  isChatOpen.value = !narrow.matches;
  isNarrow.value = narrow.matches;
});

/** On a narrow screen the chat takes the page's place instead of standing beside it. */
export const isPageCovered = computed(() => isChatOpen.value && isNarrow.value);

export const isScreenShown = computed(() => (route.value[0] || 'live') === 'live' && !isPageCovered.value);

export function uncoverPage(): void {
  if (isNarrow.value) isChatOpen.value = false;
}

export function showScreen(): void {
  location.hash = '#/live';
  uncoverPage();
}
