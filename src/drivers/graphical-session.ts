import type { Environment } from '../core/caller.ts';

/** The variables through which a program reaches the user's screen. */
export const SESSION_VARIABLES = [
  'DISPLAY',
  'XAUTHORITY',
  'WAYLAND_DISPLAY',
  'XDG_RUNTIME_DIR',
  'XDG_SESSION_TYPE',
  'XDG_CURRENT_DESKTOP',
  'DBUS_SESSION_BUS_ADDRESS',
] as const;

/** The session's variables, to lay over a child's environment, or nothing where there is no display. */
export async function findGraphicalSession(env: Environment): Promise<Environment | undefined> {
  if (!env.DISPLAY && !env.WAYLAND_DISPLAY) return undefined;
  return Object.fromEntries(SESSION_VARIABLES.flatMap((name) => (env[name] ? [[name, env[name]]] : [])));
}
