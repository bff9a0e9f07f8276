import { Fragment } from 'preact';
import { useState } from 'preact/hooks';
import { ExactText } from './exact-text.tsx';

/** The most that Linux lets one argument of a command be. Drawing megabytes at once would freeze the Stop button. */
const PART_CHARS = 128 * 1024;

function Boxed({ text }: { text: string }) {
  return (
    <code class="string">
      <ExactText text={text} />
    </code>
  );
}

function InParts({ text }: { text: string }) {
  const [part, setPart] = useState(0);
  const parts = Math.ceil(text.length / PART_CHARS);
  return (
    <>
      <Boxed text={text.slice(part * PART_CHARS, (part + 1) * PART_CHARS)} />
      <p class="cluster">
        <strong class="toned warn">
          This is part {part + 1} of {parts}.
        </strong>
        <button type="button" class="button" onClick={() => setPart((part + 1) % parts)}>
          Show part {((part + 1) % parts) + 1}
        </button>
      </p>
    </>
  );
}

function Value({ value }: { value: unknown }) {
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  if (text.length > PART_CHARS) return <InParts text={text} />;
  if (typeof value === 'string' && value !== '') return <Boxed text={value} />;
  if (typeof value !== 'object' || value === null || Object.keys(value).length === 0) {
    return <code>{JSON.stringify(value)}</code>;
  }
  if (!Array.isArray(value)) return <Values of={value} />;
  return (
    <ol class="items">
      {value.map((item, position) => (
        <li key={position}>
          <Value value={item} />
        </li>
      ))}
    </ol>
  );
}

/** JSON data, whole. Each string has a box of its own, so that no quoting can blur where one ends. */
export function Values({ of }: { of: object }) {
  return (
    <dl class="values">
      {Object.entries(of).map(([name, value]) => (
        <Fragment key={name}>
          <dt>
            <ExactText text={name} />
          </dt>
          <dd>
            <Value value={value} />
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}
