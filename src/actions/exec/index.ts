import type { Group } from '../../core/action.ts';

export const execGroup: Group = {
  name: 'exec',
  title: 'Exec',
  description: '',
  whenToUse: '',
  hints: {},
  actions: [],
};
