import type { Group } from '../../core/action.ts';

export const desktopGroup: Group = {
  name: 'desktop',
  title: 'Desktop',
  description: '',
  whenToUse: '',
  hints: {},
  actions: [],
};
