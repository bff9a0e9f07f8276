import { ActionError } from '../core/errors.ts';
import type { StandingRule } from '../core/person.ts';
import type { StandingRules } from '../machine/supervisor.ts';
import { fullName } from '../policy/grants.ts';
import type { Store } from './store.ts';

const IS_LIVE = '(rules.expires_at IS NULL OR rules.expires_at > ?)';

export const standingRulesIn = (store: Store): StandingRules => ({
  allows: (credential, machine, action) =>
    store
      .prepare(
        `SELECT 1 FROM standing_rules rules WHERE credential = ? AND machine = ? AND rule IN (?, ?) AND ${IS_LIVE}`,
      )
      .get(credential, machine, action.group, fullName(action), Date.now()) !== undefined,

  add(credential, machine, rule, minutes) {
    store
      .prepare(
        'INSERT OR REPLACE INTO standing_rules (credential, machine, rule, expires_at) VALUES (?, ?, ?, ?)',
      )
      .run(
        credential,
        machine,
        rule,
        minutes === undefined ? null : Math.round(Date.now() + minutes * 60_000),
      );
  },
});

export function listStandingRules(store: Store): StandingRule[] {
  return store
    .prepare(
      `SELECT rules.id, coalesce(tokens.name, credential) AS name, machine, rule, rules.expires_at
       FROM standing_rules rules LEFT JOIN tokens ON tokens.id = credential
       WHERE revoked_at IS NULL AND ${IS_LIVE} ORDER BY rules.id`,
    )
    .all(Date.now()) as StandingRule[];
}

export function forgetStandingRule(store: Store, id: number): void {
  if (store.prepare('DELETE FROM standing_rules WHERE id = ?').run(id).changes > 0) return;
  throw new ActionError('unknown_rule', {
    message: `There is no standing rule ${id}.`,
    next: 'See them with: handspan policy',
  });
}
