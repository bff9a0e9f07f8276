import type { Group } from '../../core/action.ts';

export const filesGroup: Group = {
  name: 'files',
  title: 'Files',
  description: '',
  whenToUse: '',
  hints: {},
  actions: [],
};
