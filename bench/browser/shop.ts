// A small back office: a login form, a list that searches through an API, and a record that saves through one.

import { setTimeout as sleep } from 'node:timers/promises';
import { redirectTo } from '../../test/browser/site.ts';

const API_MS = 30;

const layout = (title, main) => `<!doctype html><title>${title}</title>
  <header><nav aria-label="Main"><a href="/customers">Customers</a> <a href="/orders">Orders</a> <a href="/help">Help</a></nav></header>
  <main><h1>${title}</h1>${main}</main><footer>Example Ltd</footer>`;

const field = (label, value = '', type = 'text') =>
  `<p><label>${label} <input name="${label.toLowerCase()}" type="${type}" value="${value}"></label></p>`;

const row = ({ id, name, city }) => `<tr><td>${id}<td><a href="/customer?id=${id}">${name}</a><td>${city}`;

export function addShop(site) {
  const customers = Array.from({ length: 200 }, (_, id) => ({
    id,
    name: `Customer ${100 + id}`,
    city: 'Oslo',
  }));
  const serve = (path, answer) =>
    site.add(
      async (response, request) => {
        if (!request.headers.cookie?.includes('session=')) return redirectTo('/login')(response);
        if (path.startsWith('/api')) await sleep(API_MS);
        response.end(answer(request));
      },
      { path },
    );

  const login = site.add(
    (response, { method, body }) => {
      if (method === 'POST' && body === 'user=ada&password=secret') {
        return redirectTo('/customers')(response.setHeader('set-cookie', `session=${Math.random()}`));
      }
      const form = `<form method="post">${field('User')}${field('Password', '', 'password')}<button>Sign in</button></form>`;
      response.setHeader('set-cookie', 'session=; Max-Age=0').end(layout('Welcome', form));
    },
    { path: '/login' },
  );
  serve('/customers', () =>
    layout(
      'Customer list',
      `<form onsubmit="event.preventDefault(); fetch('/api/search?q=' + this.query.value).then((r) => r.text()).then((html) => rows.innerHTML = html)">
      ${field('Query')}<button>Search</button></form>
      <table><thead><tr><th>Id<th>Name<th>City<tbody id="rows">${customers.slice(0, 15).map(row).join('')}</table>`,
    ),
  );
  serve('/api/search', ({ query }) =>
    customers
      .filter(({ name }) => name.includes(query.get('q')))
      .map(row)
      .join(''),
  );
  serve('/customer', ({ query }) => {
    const { id, name, city } = customers[query.get('id')];
    return layout(
      'Edit record',
      `<form onsubmit="event.preventDefault(); fetch('/api/save?id=${id}', { method: 'POST', body: this.city.value }).then((r) => r.text()).then((text) => said.textContent = text)">
      ${field('Name', name)}${field('City', city)}<button>Save</button></form><p role="status" id="said"></p>`,
    );
  });
  serve('/api/save', ({ query, body }) => {
    customers[query.get('id')].city = body;
    return 'Changes saved';
  });
  return { login, customers };
}

/** Logs in, searches, opens a row, edits it, saves it and sees that confirmed. */
export async function editCustomer(tool, { login, customers }, id, city) {
  const { name } = customers[id];
  let page = await tool.open(login);
  page = await tool.step(page, { User: 'ada', Password: 'secret' }, 'Sign in', 'Customer list');
  page = await tool.step(page, { Query: name.slice(-3) }, 'Search', name);
  page = await tool.step(page, {}, name, 'Edit record');
  await tool.step(page, { City: city }, 'Save', 'Changes saved');
}
