import type { Environment } from '../core/caller.ts';
import { Bus } from './desktop/atspi/bus.ts';
import { findGraphicalSession } from './graphical-session.ts';

const SERVICE = 'org.freedesktop.Notifications';
const SERVER_DEFAULT_TIMEOUT = -1;

/** Shows a notification in the user's session, if there is one. The body is markup. */
export async function showNotification(env: Environment, title: string, body: string): Promise<void> {
  const address = (await findGraphicalSession(env))?.DBUS_SESSION_BUS_ADDRESS;
  if (!address) return;
  const bus = new Bus(address);
  const notice = ['handspan', 0, 'dialog-question', title, body, [], [], SERVER_DEFAULT_TIMEOUT];
  await bus
    .call([SERVICE, '/org/freedesktop/Notifications'], SERVICE, 'Notify', 'susssasa{sv}i', ...notice)
    .finally(() => bus.close());
}
