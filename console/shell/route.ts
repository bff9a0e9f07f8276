import { signal } from '@preact/signals';

const read = () => location.hash.split('/').slice(1);

/** `#/settings/tokens` is `['settings', 'tokens']`. */
export const route = signal(read());
addEventListener('hashchange', () => {
  route.value = read();
});

// As in shell.css: on a narrow screen the chat takes the page's place instead of standing beside it.
const narrow = matchMedia('(max-width: 899px)');

export const isChatOpen = signal(!narrow.matches);
narrow.addEventListener('change', () => {
  isChatOpen.value = !narrow.matches;
});

export function uncoverPage(): void {
  if (narrow.matches) isChatOpen.value = false;
}

export function showScreen(): void {
  location.hash = '#/live';
  uncoverPage();
}
