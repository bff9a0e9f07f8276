import { existsSync } from 'node:fs';
import type { Finding, Group } from '../../core/action.ts';
import { ActionError } from '../../core/errors.ts';
import { attachedFolder, endpointFile, HOW_TO_CONSENT } from './attach.ts';
import { findBrowser } from './installed.ts';

export const diagnose: NonNullable<Group['diagnose']> = async ({ config, env, folders }) => {
  const findings: Finding[] = [];
  try {
    findings.push({ status: 'ok', message: `Found ${findBrowser(config.browser, env)}` });
  } catch (error) {
    if (!(error instanceof ActionError)) throw error;
    findings.push({ status: 'problem', message: error.message, fix: error.next });
  }
  const shared = attachedFolder(folders);
  if (shared && existsSync(endpointFile(shared))) {
    findings.push({ status: 'ok', message: `Agents use your own browser (${shared})` });
  } else if (shared) {
    const message = `Agents are to use your own browser (${shared}), which does not accept remote debugging.`;
    findings.push({ status: 'warning', message, fix: HOW_TO_CONSENT });
  }
  return findings;
};
