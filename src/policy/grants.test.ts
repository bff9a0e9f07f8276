import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fullName, grants, parseRules, verdictOf } from './grants.ts';

const actions = ['files', 'file', 'exec'].flatMap((group) =>
  ['read', 'read_text'].map((name) => ({ group, name, effect: 'read' })),
);
const catalog = ['files', 'file', 'exec'].map((name) => ({
  name,
  actions: actions.filter(({ group }) => group === name),
}));
const anyAction = fc.constantFrom(...actions);
const anyRule = fc.constantFrom('*', ...catalog.map(({ name }) => name), ...actions.map(fullName));
const rules = fc.array(anyRule, { maxLength: 4 });

test('deny beats allow', () => {
  fc.assert(
    fc.property(rules, rules, anyAction, (allow, deny, action) => {
      for (const rule of ['*', action.group, fullName(action)]) {
        expect(grants({ allow: [...allow, rule], deny: [...deny, rule] }, action)).toBe(false);
      }
    }),
  );
});

test('a rule covers what it names, and nothing that merely starts the same', () => {
  const allowed = (rule) =>
    actions.filter((action) => grants({ allow: [rule], deny: [] }, action)).map(fullName);
  expect(allowed('file')).toEqual(['file:read', 'file:read_text']);
  expect(allowed('files:read')).toEqual(['files:read']);
});

test('a further deny never grants more', () => {
  fc.assert(
    fc.property(rules, rules, anyRule, anyAction, (allow, deny, rule, action) => {
      fc.pre(!grants({ allow, deny }, action));
      expect(grants({ allow, deny: [...deny, rule] }, action)).toBe(false);
    }),
  );
});

test('a dangerous action needs its full name', () => {
  const snap = { group: 'device', name: 'camera_snap', effect: 'dangerous' };
  expect(verdictOf({ policy: { allow: ['*', 'device'], ask: [], deny: [] } }, snap)).toBe('deny');
  expect(verdictOf({ policy: { allow: ['device:camera_snap'], ask: [], deny: [] } }, snap)).toBe('allow');
});

test('rules are read in any letter case, and an unknown one is an error', () => {
  expect(parseRules([' Files:READ', 'remote_exec', 'exec:*'], catalog, 'x')).toEqual([
    'files:read',
    'exec',
    'exec',
  ]);
  for (const rule of ['', 'files:', 'files:read:x', 'read', 'fil*']) {
    expect(() => parseRules([rule], catalog, '--deny'), rule).toThrow('--deny names an unknown');
  }
});
