// A link such as mailto: or zoommtg: starts another program, or raises a prompt that blocks all input and
// that no agent can answer. This listener, which pages cannot see, keeps the tab from following one.

import { leadsToProgram } from './program-links.ts';

navigation.addEventListener('navigate', (event) => {
  if (leadsToProgram(event)) event.preventDefault();
});
