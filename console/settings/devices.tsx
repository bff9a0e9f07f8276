import { act, attempt } from '../connection/act.ts';
import { useQuery } from '../connection/use-query.ts';
import { ConfirmButton } from '../parts/confirm-button.tsx';
import { Prose } from '../parts/exact-text.tsx';
import { momentOf } from '../parts/format.ts';
import { Panel, Rows, Switch } from '../parts/panel.tsx';
import { canNotify, isNotifying, setNotifying } from '../shell/attention.ts';

export function Devices() {
  const signIns = useQuery('signIns', {});
  const about = (
    <>
      Each can do all that you can here. To add a phone, run <code>handspan console --qr</code>.
    </>
  );
  return (
    <>
      <Panel
        title="Notifications"
        about={
          canNotify
            ? 'When an agent waits for you and this page is open but not in front.'
            : 'This browser shows none for this page. They need HTTPS, or the same machine.'
        }
        controls={
          canNotify && (
            <Switch label="Notify me" on={isNotifying.value} onChange={(on) => attempt(setNotifying(on))} />
          )
        }
      />
      <Panel title="Signed-in browsers" about={about}>
        <Rows of={signIns} none="There are none.">
          {({ id, device, created_at, expires_at, current }) => (
            <li key={id} class="row">
              <div class="grow">
                <strong>Signed in {momentOf(created_at)}</strong>{' '}
                {current && <span class="badge busy">this one</span>}
                <p class="muted small">
                  <Prose text={device || 'Unknown browser'} /> · until {momentOf(expires_at)}
                </p>
              </div>
              <ConfirmButton
                label="Sign out"
                subject={current ? 'this browser' : `the browser of ${momentOf(created_at)}`}
                onConfirm={() => act('revokeSignIn', { id }).then(signIns.reload)}
              />
            </li>
          )}
        </Rows>
      </Panel>
    </>
  );
}
