import { statSync } from 'node:fs';
import { applyEdits, modify, parseTree } from 'jsonc-parser';
import type { Environment } from '../core/caller.ts';
import { ActionError } from '../core/errors.ts';
import { replaceFile } from '../drivers/files/replace.ts';
import { realPath } from '../policy/real-path.ts';
import { listSettings, loadConfig } from './config.ts';
import { readConfigText } from './config-file.ts';

/** A setting's keys as the file spells them, since it may use any letter case. */
function keysIn(source: string, name: string): string[] {
  let node = parseTree(source, [], { allowTrailingComma: true });
  return name.split('.').map((key) => {
    const property = node?.children?.find(
      ({ children }) => String(children?.[0]?.value).toLowerCase() === key,
    );
    node = property?.children?.[1];
    return property?.children?.[0]?.value ?? key;
  });
}

/** Writes settings, by their dotted names, into the config file. Its other settings and comments stay. */
export async function saveSetting(
  path: string,
  env: Environment,
  values: Record<string, unknown>,
): Promise<void> {
  const overridden = listSettings().find(({ name, variable }) => name in values && env[variable]);
  if (overridden) {
    throw new ActionError('setting_overridden', {
      message: `${overridden.variable} is set, and beats the config file.`,
      next: 'Change or unset that variable instead.',
    });
  }
  // Editing a broken file could only guess at what it meant.
  loadConfig(path, env);
  let source = readConfigText(path) ?? '{}\n';
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  for (const [name, value] of Object.entries(values)) {
    source = applyEdits(source, modify(source, keysIn(source, name), value, { formattingOptions }));
  }
  const target = realPath(path);
  await replaceFile(target, Buffer.from(source), statSync(target, { throwIfNoEntry: false }), () => {});
}
