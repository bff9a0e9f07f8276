import { catalog } from '../actions/catalog.ts';
import type { Action, Group } from '../core/action.ts';
import { ActionError } from '../core/errors.ts';

export function findGroup(name: string): Group {
  const group = catalog.find((candidate) => candidate.name === name);
  if (group) return group;
  throw new ActionError('unknown_group', {
    message: `unknown group '${name}'`,
    details: { valid_groups: catalog.map((known) => known.name) },
  });
}

export function findAction(groupName: string, name: unknown): Action {
  const { actions } = findGroup(groupName);
  const wanted = typeof name === 'string' ? name.trim().toLowerCase().replaceAll('-', '_') : undefined;
  const action = actions.find((candidate) => candidate.name === wanted);
  if (action) return action;
  throw new ActionError('unknown_action', {
    message: wanted ? `unknown action '${String(name).slice(0, 100)}'` : 'the action parameter is required',
    details: { valid_actions: actions.map((known) => known.name).sort() },
  });
}
