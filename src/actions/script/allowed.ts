import type { Action, Group } from '../../core/action.ts';
import type { Context } from '../../core/context.ts';
import { errnoOf } from '../../core/errors.ts';

/** Every group but this one. Loaded late, since the catalog holds this group too. */
export async function scriptableGroups(): Promise<Group[]> {
  const { catalog } = await import('../catalog.ts');
  return catalog.filter(({ name }) => name !== 'script');
}

export function mayRun({ group, name }: Action, context: Context): boolean {
  try {
    context.require(group, name);
    return true;
  } catch (error) {
    return errnoOf(error) === 'approval_needed';
  }
}
