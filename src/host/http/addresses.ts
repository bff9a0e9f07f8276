import { BlockList, isIP } from 'node:net';

const familyOf = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

/** A test for membership of these addresses and CIDR ranges. An IPv4-mapped address counts as its IPv4 one. */
export function addressSet(entries: readonly string[]): (address: string) => boolean {
  const list = new BlockList();
  for (const entry of entries) {
    const [address, prefix] = entry.split('/') as [string, string?];
    if (prefix === undefined) list.addAddress(address, familyOf(address));
    else list.addSubnet(address, Number(prefix), familyOf(address));
  }
  return (address) => entries.length > 0 && isIP(address) !== 0 && list.check(address, familyOf(address));
}

const isLoopbackAddress = addressSet(['127.0.0.0/8', '::1']);

export const unbracket = (host: string) => host.replace(/^\[(.*)\]$/, '$1');

export const isLoopback = (host: string) => host === 'localhost' || isLoopbackAddress(unbracket(host));
