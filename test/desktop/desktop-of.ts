/** An agent's calls to `remote_desktop`. */
export const desktopOf = (agent) => ({
  agent,
  call: (action, args = {}, options = undefined) => agent.call('desktop', action, args, options),
  fail: (action, args = {}) => agent.fail('desktop', action, args),
});
