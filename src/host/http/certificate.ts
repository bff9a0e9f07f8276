import { X509Certificate } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { createSecureContext } from 'node:tls';
import { ActionError, messageOf } from '../../core/errors.ts';
import { expandHome } from '../../core/home-path.ts';
import type { Folders } from '../../core/service.ts';
import type { Config } from '../../core/settings/index.ts';
import { unbracket } from './addresses.ts';

export interface Certificate {
  cert: string;
  key: string;
  /** Set when we made it: clients have to be told to trust this file. */
  selfSigned?: { path: string; fingerprint: string };
}

const DAY_MS = 86_400_000;
/** Apple's systems refuse a certificate that lasts longer than 825 days. */
const VALID_DAYS = 800;

function ownNames({ host, public_url }: Config['serve']): string[] {
  const addresses = Object.values(networkInterfaces()).flatMap(
    (list) => list?.map(({ address }) => address) ?? [],
  );
  const named = [host, ...(public_url ? [unbracket(new URL(public_url).hostname)] : [])];
  return [...new Set(['localhost', hostname(), ...named, ...addresses])];
}

async function selfSigned(folders: Folders, settings: Config['serve']): Promise<Certificate> {
  // Key and certificate share a file, so that a crash cannot leave one without the other.
  const pairPath = join(folders.state, 'gateway-key.pem');
  const read = () => readFileSync(pairPath, 'utf8');
  if (!existsSync(pairPath) || Date.parse(new X509Certificate(read()).validTo) < Date.now() + 30 * DAY_MS) {
    const { generate } = await import('selfsigned');
    const altNames = ownNames(settings).map((name) =>
      isIP(name) ? { type: 7 as const, ip: name } : { type: 2 as const, value: name },
    );
    const made = await generate([{ name: 'commonName', value: 'handspan' }], {
      keyType: 'ec',
      algorithm: 'sha256',
      notAfterDate: new Date(Date.now() + VALID_DAYS * DAY_MS),
      extensions: [
        { name: 'subjectAltName', altNames },
        { name: 'extKeyUsage', serverAuth: true },
      ],
    });
    writeFileSync(`${pairPath}.new`, `${made.cert}\n${made.private}\n`, { mode: 0o600 });
    renameSync(`${pairPath}.new`, pairPath);
  }
  const pair = read();
  const certificate = new X509Certificate(pair);
  const path = join(folders.state, 'gateway-cert.pem');
  writeFileSync(path, certificate.toString(), { mode: 0o600 });
  return { cert: pair, key: pair, selfSigned: { path, fingerprint: certificate.fingerprint256 } };
}

export async function loadCertificate(folders: Folders, settings: Config['serve']): Promise<Certificate> {
  const { tls_cert, tls_key } = settings;
  if (!tls_cert && !tls_key) return selfSigned(folders, settings);
  try {
    if (!tls_cert || !tls_key) throw new Error('--tls-cert and --tls-key go together');
    const pair = {
      cert: readFileSync(expandHome(tls_cert), 'utf8'),
      key: readFileSync(expandHome(tls_key), 'utf8'),
    };
    createSecureContext(pair);
    return pair;
  } catch (cause) {
    throw new ActionError('bad_certificate', {
      message: `Cannot use the TLS certificate: ${messageOf(cause)}`,
      next: 'Give a PEM certificate and its key, or neither for a self-signed one.',
      cause,
    });
  }
}
