// Applications that we did not write, each served on loopback with no more of ours than it takes to start it.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { installPeers } from '../harness.ts';
import { serveFolder } from './static-files.ts';

export const LOGIN = { username: 'admin', password: 'correct horse' };

const REACT_ADMIN = `
  import { createRoot } from 'react-dom/client';
  import * as Ra from 'react-admin';
  import fakeRest from 'ra-data-fakerest';
  const authors = ['Ada', 'Bo', 'Cy'].map((name, id) => ({ id: id + 1, name }));
  const posts = Array.from({ length: 60 }, (_, id) => ({ id, title: 'Post ' + id, author_id: 1, published: false, date: '2030-01-15' }));
  window.data = fakeRest({ authors, posts }, false, 30);
  const PostList = () => <Ra.List filters={[<Ra.SearchInput source="q" alwaysOn />]}><Ra.Datagrid>
    <Ra.TextField source="title" /><Ra.ReferenceField source="author_id" reference="authors" link={false} />
    <Ra.BooleanField source="published" /><Ra.DateField source="date" /></Ra.Datagrid></Ra.List>;
  const PostEdit = () => <Ra.Edit mutationMode="pessimistic"><Ra.SimpleForm>
    <Ra.TextInput source="title" /><Ra.ReferenceInput source="author_id" reference="authors" />
    <Ra.SelectInput source="topic" choices={['News', 'Sport']} /><Ra.BooleanInput source="published" />
    <Ra.DateInput source="date" /></Ra.SimpleForm></Ra.Edit>;
  createRoot(document.getElementById('root')).render(<Ra.Admin dataProvider={data} disableTelemetry>
    <Ra.Resource name="posts" list={PostList} edit={PostEdit} /><Ra.Resource name="authors" /></Ra.Admin>);`;

const API = {
  openapi: '3.0.0',
  info: { title: 'Files', version: '1' },
  paths: {
    '/{name}': {
      get: {
        summary: 'Read a file',
        parameters: [{ name: 'name', in: 'path', required: true, schema: { type: 'string' } }],
        responses: { 200: { description: 'Its content' } },
      },
    },
  },
};

const PAGES = {
  'react-admin.html': '<div id="root"></div><script src="react-admin.js"></script>',
  'tinymce.html': `<textarea><p>Draft</p></textarea><script src="modules/tinymce/tinymce.min.js"></script>
    <script>tinymce.init({ selector: 'textarea', license_key: 'gpl', plugins: 'link lists table searchreplace' })</script>`,
  'swagger.html': `<link rel="stylesheet" href="modules/swagger-ui-dist/swagger-ui.css"><div id="root"></div>
    <script src="modules/swagger-ui-dist/swagger-ui-bundle.js"></script>
    <script>SwaggerUIBundle({ dom_id: '#root', validatorUrl: null, spec: ${JSON.stringify(API)} })</script>`,
};

async function startNodeRed(modules: string, folder: string) {
  const password = createRequire(join(modules, 'node-red/'))('bcryptjs').hashSync(LOGIN.password, 4);
  const settings = {
    uiHost: '127.0.0.1',
    uiPort: 0,
    flowFile: 'flows.json',
    telemetry: { enabled: false, updateNotification: false },
    externalModules: { palette: { allowInstall: false } },
    editorTheme: { tours: false, palette: { catalogues: [] } },
    adminAuth: { type: 'credentials', users: [{ username: LOGIN.username, password, permissions: '*' }] },
  };
  writeFileSync(join(folder, 'settings.js'), `module.exports = ${JSON.stringify(settings)}`);
  const child = spawn(process.execPath, [
    join(modules, 'node-red/red.js'),
    '--no-telemetry',
    '--userDir',
    folder,
  ]);
  const exited = once(child, 'exit');
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout.on(
      'data',
      (chunk) => /running at (\S+)/.test(chunk) && resolve(/running at (\S+)/.exec(chunk)[1]),
    );
    exited.then(() => reject(new Error('Node-RED did not start.')));
  });
  return { url, stop: () => child.kill() && exited };
}

export async function startApps() {
  const modules = installPeers('browser/apps');
  const folder = mkdtempSync(join(tmpdir(), 'apps-'));
  symlinkSync(modules, join(folder, 'modules'));
  for (const [name, html] of Object.entries(PAGES))
    writeFileSync(join(folder, name), `<!doctype html><meta charset="utf-8">${html}`);
  writeFileSync(join(folder, 'note.txt'), 'The key is under the mat');
  await build({
    stdin: { contents: REACT_ADMIN, loader: 'jsx', resolveDir: join(modules, '..') },
    outfile: join(folder, 'react-admin.js'),
    bundle: true,
    minify: true,
    jsx: 'automatic',
    logLevel: 'error',
  });
  const [files, nodeRed] = [await serveFolder(folder), await startNodeRed(modules, folder)];
  return {
    folder,
    modules,
    url: files.url,
    nodeRed: nodeRed.url,
    async stop() {
      files.close();
      await nodeRed.stop();
      rmSync(folder, { recursive: true });
    },
  };
}
