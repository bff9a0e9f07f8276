import { Fragment } from 'preact';
import { ExactText } from './exact-text.tsx';

function Value({ value }: { value: unknown }) {
  if (typeof value === 'string' && value !== '') {
    return (
      <code class="string">
        <ExactText text={value} />
      </code>
    );
  }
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
