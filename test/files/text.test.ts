import { chmodSync, readFileSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { useFiles } from './fixture.ts';

const { at, call, fail, put, textOf } = await useFiles();

const MENU = 'menu\ncafé 3 €\ntea\n';
const saved = (encoding, addBOM, ending) => (text) =>
  iconv.encode(text.replaceAll('\n', ending), encoding, { addBOM });
const FORMS = {
  'UTF-8': saved('utf-8', false, '\n'),
  'UTF-8 with a BOM and CRLF': saved('utf-8', true, '\r\n'),
  'UTF-16LE with a BOM and CRLF': saved('utf-16le', true, '\r\n'),
  'UTF-16BE with a BOM': saved('utf-16be', true, '\n'),
  'UTF-16LE without a BOM': saved('utf-16le', false, '\n'),
  'UTF-16BE without a BOM': saved('utf-16be', false, '\r\n'),
  'windows-1252 with CRLF': saved('windows-1252', false, '\r\n'),
  'UTF-8 with CR': saved('utf-8', false, '\r'),
};

describe.each(Object.entries(FORMS))('a file in %s', (_, save) => {
  test('reads like a clean one', async () => {
    put({ a: save(MENU) });
    expect((await call('read_text', { path: 'a' })).content[0].text).toBe(MENU);
    expect((await call('read_text', { path: 'a', offset: 1, limit: 1 })).content[0].text).toBe('café 3 €\n');
    expect((await call('read_text', { path: 'a', offset: -1 })).content[0].text).toBe('tea\n');
  });

  test('stays as it was around an edit', async () => {
    put({ a: save(MENU) });
    chmodSync(at('a'), 0o750);
    const { json } = await call('edit', { path: 'a', old: 'é 3 €\ntea', new: 'é 4 €\nthé\ntea' });
    expect(json).toEqual({ status: 'edited', path: at('a'), replacements: 1, line: 2 });
    expect(readFileSync(at('a'))).toEqual(save('menu\ncafé 4 €\nthé\ntea\n'));
    expect(statSync(at('a')).mode & 0o777).toBe(0o750);
  });
});

test.each(Object.entries(FORMS).filter(([form]) => !/without|CR$/.test(form)))(
  'a file in %s is searched like a clean one',
  async (_, save) => {
    put({ a: save(MENU) });
    expect((await call('search', { path: '.', pattern: '^café.*€$' })).text).toBe(`${at('a')}\n2:café 3 €`);
    expect((await call('search', { path: '.', pattern: '^menu$' })).text).toBe(`${at('a')}\n1:menu`);
  },
);

describe('read_text', () => {
  const lines = Array.from({ length: 60_000 }, (_, index) => `línea ${index + 1} 😀\n`);

  test('pages by whole lines, and says how many are left', async () => {
    put({ a: lines.join('') });
    let [text, offset] = ['', 0];
    while (offset !== undefined) {
      const { content } = await call('read_text', { path: 'a', offset, max_chars: 100_000 });
      expect(content[0].text.length).toBeLessThanOrEqual(100_000);
      text += content[0].text;
      offset = content[1] && Number(/ of 60000\. Read on with offset=(\d+)/.exec(content[1].text)[1]);
    }
    expect(text === lines.join('')).toBe(true);
  });

  test('reads from the end, and says when there is nothing to read', async () => {
    put({ a: lines.join(''), unended: 'a\nb', empty: '' });
    const { content } = await call('read_text', { path: 'a', offset: -40_000, limit: 1 });
    expect(content.map(({ text }) => text)).toEqual([
      lines[20_000],
      expect.stringContaining('offset=-39999'),
    ]);
    expect((await call('read_text', { path: 'unended', offset: -1 })).text).toBe('b');
    expect((await call('read_text', { path: 'unended', offset: -5 })).text).toBe('a\nb');
    expect((await call('read_text', { path: 'unended', offset: 5 })).text).toContain('only 2 lines');
    expect((await call('read_text', { path: 'empty' })).text).toContain('empty');
  });

  test('loses nothing of a line longer than the bound', async () => {
    put({ a: `${'é'.repeat(100_000)}\nnext\n` });
    const cut = await call('read_text', { path: 'a' });
    const resume = /resume="(.+?)"/.exec(cut.text)[1];
    const rest = await call('read_text', { resume, max_chars: 200_000 });
    expect(cut.content[0].text + rest.content[0].text).toBe(`${'é'.repeat(100_000)}\n`);
    expect(rest.text).toContain('offset=1.');
  });

  test('refuses binary data, owns up to a guess, and takes an encoding', async () => {
    put({
      binary: Buffer.from([0x7f, 69, 76, 70, 2, 1, 1, 0, 0, 0]),
      ru: iconv.encode('Привет\n', 'windows-1251'),
    });
    put({ log: `${MENU}\0${MENU}` });
    expect((await call('read_text', { path: 'log' })).text).toBe(`${MENU}\0${MENU}`);
    expect((await fail('read_text', { path: 'binary' })).code).toBe('not_text');
    expect((await call('read_text', { path: 'ru' })).text).toContain('pass encoding');
    await call('edit', { path: 'ru', old: 'Привет', new: 'Пока', encoding: 'windows-1251' });
    expect((await call('read_text', { path: 'ru', encoding: 'windows-1251' })).text).toBe('Пока\n');
    expect((await fail('read_text', { path: 'ru', encoding: 'klingon' })).code).toBe('unknown_encoding');
  });
});

describe('edit', () => {
  test('changes nothing unless old is there exactly once, or all is set', async () => {
    put({ a: '\tone\n\ttwo\none\n' });
    const ambiguous = await fail('edit', { path: 'a', old: 'one', new: '1' });
    expect(ambiguous).toMatchObject({
      code: 'ambiguous_match',
      error: expect.stringContaining('lines 1, 3'),
    });
    const missed = await fail('edit', { path: 'a', old: '  two', new: '2' });
    expect(missed).toMatchObject({ code: 'no_match', next: expect.stringContaining('line 2') });
    expect((await call('edit', { path: 'a', old: 'two', new: 'two' })).json.status).toBe('unchanged');
    expect((await call('edit', { path: 'a', old: 'one', new: '', all: true })).json.replacements).toBe(2);
    expect(textOf('a')).toBe('\t\n\ttwo\n\n');
  });

  test('refuses a character that the encoding lacks, and keeps bytes that it cannot decode', async () => {
    const stray = (word) => Buffer.concat([Buffer.from(`naïve ${word} `), Buffer.of(0x81)]);
    put({ legacy: Buffer.from('caf\xe9 \x81?', 'latin1'), stray: stray('café') });
    expect((await fail('edit', { path: 'legacy', old: 'café', new: '漢' })).code).toBe('unencodable');
    expect((await fail('edit', { path: 'legacy', old: '漢', new: 'x' })).code).toBe('no_match');
    await call('edit', { path: 'legacy', old: 'café', new: 'thé' });
    expect(readFileSync(at('legacy'), 'latin1')).toBe('th\xe9 \x81?');
    await call('edit', { path: 'stray', old: 'café', new: '漢' });
    expect(readFileSync(at('stray'))).toEqual(stray('漢'));
  });

  test('loses none of many edits at once, whatever name they use', async () => {
    const keys = Array.from({ length: 30 }, (_, index) => `<${index}>`);
    put({ a: keys.join('\n') });
    symlinkSync('a', at('link'));
    await Promise.all(
      keys.map((old, index) => call('edit', { path: index % 2 ? 'a' : 'link', old, new: `${old}!` })),
    );
    expect(textOf('a')).toBe(keys.map((key) => `${key}!`).join('\n'));
  });

  test('treats a large file like a small one', async () => {
    const filler = 'línea\r\n'.repeat(300_000);
    put({ a: `${filler}end` });
    expect(await fail('edit', { path: 'a', old: 'línea', new: '' })).toMatchObject({
      code: 'ambiguous_match',
      count: 300_000,
    });
    expect((await call('edit', { path: 'a', old: 'end', new: 'the\nend' })).json.line).toBe(300_001);
    expect(textOf('a') === `${filler}the\r\nend`).toBe(true);
  });

  test('refuses a file, or a result, past its limit', async () => {
    put({ huge: '', small: 'x'.repeat(100_000) });
    truncateSync(at('huge'), 2 ** 31);
    expect((await fail('edit', { path: 'huge', old: 'a', new: 'b' })).code).toBe('too_large');
    const swelling = { path: 'small', old: 'x', new: 'y'.repeat(10_000), all: true };
    expect((await fail('edit', swelling)).code).toBe('too_large');
  });
});
