import type { Group } from '../../core/action.ts';

export const browserGroup: Group = {
  name: 'browser',
  title: 'Browser',
  description: '',
  whenToUse: '',
  hints: {},
  actions: [],
};
