import { randomBytes } from 'node:crypto';
import { ActionError } from '../core/errors.ts';
import type { SignIn } from '../core/person.ts';
import { hashOf, newSecret } from './secrets.ts';
import type { Store } from './store.ts';

export const LINK_MINUTES = 10;
export const SIGN_IN_DAYS = 30;
const MAX_DEVICE_CHARS = 300;

const SIGNED_IN =
  'SELECT id, device, created_at, expires_at FROM sign_ins WHERE device IS NOT NULL AND expires_at > ?';

/** Console sign-ins. A row starts as a link's code, and using the link turns it into a cookie's. */
export class SignIns {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  createLink(baseUrl: string): string {
    const [code, now] = [newSecret(), Date.now()];
    this.#store.prepare('DELETE FROM sign_ins WHERE expires_at <= ?').run(now);
    this.#store
      .prepare('INSERT INTO sign_ins VALUES (?, ?, NULL, ?, ?)')
      .run(randomBytes(4).toString('hex'), hashOf(code), now, now + LINK_MINUTES * 60_000);
    return `${baseUrl}/signin?code=${code}`;
  }

  /** The cookie's value, the first time that a live code is shown. */
  redeem(code: string, device: string): string | undefined {
    const [cookie, now] = [newSecret(), Date.now()];
    const { changes } = this.#store
      .prepare(
        'UPDATE sign_ins SET hash = ?, device = ?, expires_at = ? WHERE hash = ? AND device IS NULL AND expires_at > ?',
      )
      .run(
        hashOf(cookie),
        device.slice(0, MAX_DEVICE_CHARS),
        now + SIGN_IN_DAYS * 86_400_000,
        hashOf(code),
        now,
      );
    return changes > 0 ? cookie : undefined;
  }

  verify(cookie: string): SignIn | undefined {
    return this.#store.prepare(`${SIGNED_IN} AND hash = ?`).all(Date.now(), hashOf(cookie))[0] as
      | SignIn
      | undefined;
  }

  list(): SignIn[] {
    return this.#store.prepare(`${SIGNED_IN} ORDER BY created_at`).all(Date.now()) as SignIn[];
  }

  /** `all` also voids the links that nobody has used yet. */
  revoke(id: string): void {
    const { changes } = this.#store.prepare("DELETE FROM sign_ins WHERE ?1 IN (id, 'all')").run(id);
    if (changes > 0 || id === 'all') return;
    throw new ActionError('unknown_sign_in', {
      message: `There is no sign-in ${JSON.stringify(id.slice(0, 40))}.`,
      next: 'See them with: handspan console --list',
    });
  }
}
