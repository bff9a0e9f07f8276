import { useState } from 'preact/hooks';
import { attempt } from '../connection/act.ts';

/** Text to paste elsewhere. `what` completes the button's name: "Copy the token". */
export function Snippet({ text, what }: { text: string; what: string }) {
  const [copied, setCopied] = useState<string>();
  const copy = async () => (await attempt(navigator.clipboard.writeText(text))) && setCopied(text);
  return (
    <div class="snippet">
      <pre>{text}</pre>
      {isSecureContext && (
        <button type="button" class="button quiet" onClick={copy}>
          {copied === text ? 'Copied' : 'Copy'}
          <span class="visually-hidden"> {what}</span>
        </button>
      )}
    </div>
  );
}
