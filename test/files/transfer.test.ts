import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { describe, expect, onTestFinished, test } from 'vitest';
import { useFiles } from './fixture.ts';

const { at, call, fail, put, textOf, namesIn } = await useFiles();

const hasSecondFileSystem =
  fs.existsSync('/dev/shm') && fs.statSync('/dev/shm').dev !== fs.statSync(tmpdir()).dev;

function putProject() {
  put({ 'p/run.sh': 'run', 'p/sub/b': 'b' });
  fs.chmodSync(at('p/run.sh'), 0o750);
  fs.utimesSync(at('p/run.sh'), 1e9, 1e9);
  fs.symlinkSync('sub/b', at('p/link'));
  fs.writeFileSync(Buffer.from(at('p/caf\xe9'), 'latin1'), 'legacy name');
}

function expectProjectAt(folder) {
  expect(fs.statSync(`${folder}/run.sh`)).toMatchObject({ mode: 0o100750, mtimeMs: 1e12 });
  expect(fs.readlinkSync(`${folder}/link`)).toBe('sub/b');
  expect(textOf(`${folder}/sub/b`)).toBe('b');
  expect(fs.readFileSync(Buffer.from(`${folder}/caf\xe9`, 'latin1'), 'utf8')).toBe('legacy name');
}

describe.each(['move', 'copy'])('%s', (action) => {
  test('creates folders on the way, and goes into an existing one', async () => {
    put({ a: 'a', b: 'b', c: 'c' });
    expect((await call(action, { src: 'a', dst: 'x/y/z' })).json).toMatchObject({
      src: at('a'),
      dst: at('x/y/z'),
    });
    await call(action, { src: 'b', dst: 'x' });
    await call(action, { src: 'c', dst: 'new/' });
    expect(['x/y/z', 'x/b', 'new/c'].map(textOf)).toEqual(['a', 'b', 'c']);
    expect(fs.existsSync(at('a'))).toBe(action === 'copy');
    expect((await fail(action, { src: 'none', dst: 'd' })).error).toBe(`Source not found: ${at('none')}`);
  });

  test('overwrites only when told to, even in a race', async () => {
    put({ a: 'a', b: 'b', c: 'c' });
    const race = await Promise.allSettled(['a', 'b'].map((src) => call(action, { src, dst: 'prize' })));
    expect(race.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    expect(await fail(action, { src: 'c', dst: 'prize' })).toMatchObject({
      code: 'already_exists',
      changed: false,
    });
    await call(action, { src: 'c', dst: 'prize', overwrite: true });
    expect(textOf('prize')).toBe('c');
  });

  test('refuses what would destroy its own source or a folder', async () => {
    put({ a: 'a', 'dir/a/kept': '' });
    fs.symlinkSync('a', at('link'));
    const before = namesIn();
    for (const [src, dst] of [
      ['a', 'a'],
      ['link', 'a'],
      ['dir', 'dir/a/in'],
      ['a', 'dir'],
      ['dir', 'a'],
    ]) {
      expect((await fail(action, { src, dst, overwrite: true })).code).toBe('bad_destination');
    }
    expect([namesIn(), textOf('a')]).toEqual([before, 'a']);
  });
});

describe.runIf(hasSecondFileSystem)('a move across file systems', () => {
  function elsewhere() {
    const folder = fs.mkdtempSync('/dev/shm/handspan-');
    onTestFinished(() => fs.rmSync(folder, { recursive: true }));
    return folder;
  }

  test('takes a whole folder, with its modes, times and links', async () => {
    putProject();
    const dst = elsewhere();
    expect((await call('move', { src: 'p', dst })).json).toEqual({
      status: 'moved',
      src: at('p'),
      dst: `${dst}/p`,
    });
    expectProjectAt(`${dst}/p`);
    expect(namesIn()).toEqual([]);
  });

  test('changes nothing if part of the folder cannot go', async () => {
    putProject();
    execFileSync('mkfifo', [at('p/sub/pipe')]);
    const dst = elsewhere();
    expect(await fail('move', { src: 'p', dst })).toMatchObject({ code: 'not_a_file', changed: false });
    expectProjectAt(at('p'));
    expect(namesIn(dst)).toEqual([]);
  });
});

describe('copy', () => {
  test('takes a whole folder, and names what it had to skip', async () => {
    putProject();
    execFileSync('mkfifo', [at('p/pipe')]);
    const { json } = await call('copy', { src: 'p', dst: 'q' });
    expect(json).toMatchObject({ status: 'copied', files: 4, skipped: 1, first_skipped: [at('p/pipe')] });
    expectProjectAt(at('q'));
  });

  test('merges folders under overwrite, and never writes through a link inside one', async () => {
    put({ 'p/a': 'new', 'p/b': 'new', 'out/p/a': 'old', 'out/p/own': 'own', outside: 'outside' });
    fs.symlinkSync(at('outside'), at('out/p/b'));
    await call('copy', { src: 'p', dst: 'out', overwrite: true });
    expect(['out/p/a', 'out/p/b', 'out/p/own', 'outside'].map(textOf)).toEqual([
      'new',
      'new',
      'own',
      'outside',
    ]);
  });

  test('copies a large file exactly, and keeps its holes', async () => {
    const bytes = Buffer.concat([
      randomBytes(1_500_000),
      Buffer.alloc(40_000_000),
      randomBytes(9),
      Buffer.alloc(3e6),
    ]);
    put({ big: bytes });
    expect((await call('copy', { src: 'big', dst: 'twin' })).json.bytes).toBe(bytes.length);
    expect(fs.readFileSync(at('twin')).equals(bytes)).toBe(true);
    expect(fs.statSync(at('twin')).blocks * 512).toBeLessThan(10_000_000);
  });

  test('reports progress, and leaves nothing behind when cancelled', async () => {
    put({ endless: '' });
    fs.truncateSync(at('endless'), 2 ** 40);
    const controller = new AbortController();
    const onprogress = ({ total }) => total === 2 ** 40 && controller.abort('seen');
    const copying = call('copy', { src: 'endless', dst: 'twin' }, { signal: controller.signal, onprogress });
    await expect(copying).rejects.toThrow('seen');
    await expect.poll(namesIn).toEqual(['endless']);
  });

  test('knows only this machine', async () => {
    put({ a: 'a' });
    expect((await fail('copy', { src: 'a', dst: 'b', to_machine: 'elsewhere' })).code).toBe(
      'unknown_machine',
    );
    await call('copy', { src: 'a', dst: 'c', to_machine: hostname() });
    expect(namesIn()).toEqual(['a', 'c']);
  });
});
