import type { Action, Group } from '../core/action.ts';
import type { Verdict } from '../core/person.ts';
import type { Config } from '../core/settings/index.ts';
import { covers, fullName } from './grants.ts';

type Policy = Config['policy'];

/** The shortest rules for exactly these actions. */
function rulesFor(actions: Action[], catalog: readonly Group[]): string[] {
  return catalog.flatMap((group) => {
    const chosen = group.actions.filter((action) => actions.includes(action));
    return chosen.length === group.actions.length ? [group.name] : chosen.map(fullName);
  });
}

/** The policy under which all that `rule` names gets this verdict, and everything else keeps its own. */
export function withVerdict(
  policy: Policy,
  rule: string,
  verdict: Verdict,
  catalog: readonly Group[],
): Policy {
  const all = catalog.flatMap(({ actions }) => actions);
  const named = (one: string) => all.filter((action) => covers([one], action));
  const targets = named(rule);
  const add = (rules: string[]) => [...new Set([...rules, rule])];
  const carve = (rules: string[]) =>
    rules.flatMap((existing) => {
      const kept = named(existing).filter((action) => !targets.includes(action));
      return kept.length === named(existing).length ? [existing] : rulesFor(kept, catalog);
    });

  if (verdict === 'deny') return { ...policy, deny: add(policy.deny) };
  const isOptIn = targets.some((action) => action.effect === 'dangerous' && fullName(action) === rule);
  const isAllowed = !isOptIn && targets.every((action) => covers(policy.allow, action));
  return {
    allow: isAllowed ? policy.allow : add(policy.allow),
    ask: verdict === 'ask' ? add(policy.ask) : carve(policy.ask),
    deny: carve(policy.deny),
  };
}
