import { unlessGone } from '../cdp.ts';
import type { Operation } from '../operation.ts';

const MASK = '***';
const SECRET_NAME = String.raw`[\w.%\[\]-]{0,40}(?:pass(?:word|wd|phrase|code)?|pwd?|secret)[\w.%\[\]-]{0,40}`;

/** A secret's value where a form, JSON or a multipart body gives its name. */
const NAMED = [
  new RegExp(`((?:^|[?&\\s])${SECRET_NAME}=)[^&\\s]+`, 'gi'),
  new RegExp(`("${SECRET_NAME}"\\s*:\\s*")(?:[^"\\\\]|\\\\.)+`, 'gi'),
  new RegExp(`(name="${SECRET_NAME}"\\r\\n\\r\\n)[^\\r]+`, 'gi'),
];

/** Hides the given passwords however they are encoded, and any value that is named like one. */
export function maskSecrets(text: string, secrets: Iterable<string>): string {
  const forms = [...secrets]
    .filter(Boolean)
    .flatMap((secret) => [
      secret,
      JSON.stringify(secret).slice(1, -1),
      encodeURIComponent(Buffer.from(secret).toString()),
      new URLSearchParams({ '': secret }).toString().slice(1),
    ]);
  const longestFirst = forms.sort((a, b) => b.length - a.length);
  const masked = longestFirst.reduce((result, form) => result.replaceAll(form, MASK), text);
  return NAMED.reduce((result, pattern) => result.replace(pattern, `$1${MASK}`), masked);
}

/** Masks what agents typed into this tab's password fields, and what is in them now. */
export async function maskerFor({ tab }: Operation): Promise<(text: string) => string> {
  await tab.frames.main.document();
  const documents = tab.frames.openDocuments();
  const values = await Promise.all(
    documents.map((document) => document.call('passwordValues').catch(unlessGone)),
  );
  const secrets = [...tab.secrets, ...tab.browser.typedByPerson, ...values.flatMap((found) => found ?? [])];
  return (text) => maskSecrets(text, secrets);
}
