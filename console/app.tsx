import './styles/theme.css';
import './styles/controls.css';
import './styles/panels.css';
import { render } from 'preact';
import { connect } from './connection/socket.ts';
import { watchForAttention } from './shell/attention.ts';
import { Shell } from './shell/shell.tsx';

// The sign-in link works once: a reload or a bookmark must not try it again.
if (location.pathname.endsWith('/signin')) history.replaceState(null, '', `./${location.hash}`);

connect();
watchForAttention();
render(<Shell />, document.body);
