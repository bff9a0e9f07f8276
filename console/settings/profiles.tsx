import { useQuery } from '../connection/use-query.ts';
import { Panel, Rows } from '../parts/panel.tsx';

export function Profiles() {
  const about = (
    <>
      Each keeps its own cookies and sign-ins. To sign in to a site by hand, run <code>handspan login</code>.
    </>
  );
  return (
    <Panel title="Browser profiles" about={about}>
      <Rows of={useQuery('profiles', {})} none="The first is made when an agent opens the browser.">
        {({ name, user, folder, open }) => (
          <li key={folder} class="row">
            <div class="grow">
              <strong>{name}</strong> {user && <span class="muted">of {user}</span>}
              <p class="muted">
                <code>{folder}</code>
              </p>
            </div>
            <span class={open ? 'badge ok' : 'badge idle'}>{open ? 'open' : 'closed'}</span>
          </li>
        )}
      </Rows>
    </Panel>
  );
}
