import { useState } from 'preact/hooks';
import type { ProcessEntry } from '../../src/surfaces/console-api/messages.ts';
import { useQuery } from '../connection/use-query.ts';
import { ExactText } from '../parts/exact-text.tsx';
import { Panel, Rows } from '../parts/panel.tsx';
import { useTail } from '../parts/use-tail.ts';

const LIST_EVERY_MS = 1000;
const OUTPUT_EVERY_MS = 400;

function Stream({ name, text }: { name: string; text: string }) {
  return (
    <figure>
      <figcaption class="muted small">{name}</figcaption>
      <pre class="output" {...useTail<HTMLPreElement>()}>
        {text}
      </pre>
    </figure>
  );
}

function Output({ of: { credential, process_id, running } }: { of: ProcessEntry }) {
  const { data, error } = useQuery(
    'processOutput',
    { credential, process_id },
    running ? OUTPUT_EVERY_MS : undefined,
  );
  return (
    <div class="streams">
      {data?.stdout && <Stream name="stdout" text={data.stdout} />}
      {data?.stderr && <Stream name="stderr" text={data.stderr} />}
      {!data?.stdout && !data?.stderr && <p class="muted">{error ?? (data ? 'No output.' : 'Loading…')}</p>}
    </div>
  );
}

function Process({ entry }: { entry: ProcessEntry }) {
  const [isOpen, setOpen] = useState(false);
  const { command, name, running, exit_code } = entry;
  const tone = running ? 'busy' : exit_code === 0 ? 'ok' : 'bad';
  return (
    <li class="process">
      <details onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary class="row">
          <code class="grow">
            <ExactText text={command} />
          </code>
          <bdi class="muted small">{name}</bdi>
          <span class={`badge ${tone}`}>
            {running ? 'running' : exit_code === null ? 'ended' : `exit ${exit_code}`}
          </span>
        </summary>
        {isOpen && <Output of={entry} />}
      </details>
    </li>
  );
}

export function Processes() {
  const processes = useQuery('processes', {}, LIST_EVERY_MS);
  return (
    <Panel title="Processes" about="What agents have started. Open one to follow its output.">
      <Rows of={processes} none="No agent has started a process.">
        {(entry) => <Process key={`${entry.credential} ${entry.process_id}`} entry={entry} />}
      </Rows>
    </Panel>
  );
}
