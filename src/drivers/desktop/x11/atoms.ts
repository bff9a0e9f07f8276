export const MENU_TYPES = [
  '_NET_WM_WINDOW_TYPE_COMBO',
  '_NET_WM_WINDOW_TYPE_DROPDOWN_MENU',
  '_NET_WM_WINDOW_TYPE_POPUP_MENU',
] as const;

/** Windows that nobody means when they ask for an application's. */
export const FURNITURE_TYPES = [
  '_NET_WM_WINDOW_TYPE_DESKTOP',
  '_NET_WM_WINDOW_TYPE_DOCK',
  '_NET_WM_WINDOW_TYPE_SPLASH',
] as const;

export const ATOM_NAMES = [
  ...(['ATOM', 'STRING', 'UTF8_STRING', 'AT_SPI_BUS'] as const),
  ...(['CLIPBOARD', 'INCR', 'TARGETS', 'TEXT', 'text/plain;charset=utf-8'] as const),
  ...(['WM_CHANGE_STATE', 'WM_CLASS', 'WM_NAME', 'WM_PROTOCOLS', 'WM_STATE'] as const),
  ...(['_NET_ACTIVE_WINDOW', '_NET_CLIENT_LIST', '_NET_CURRENT_DESKTOP'] as const),
  ...(['_GTK_FRAME_EXTENTS', '_NET_FRAME_EXTENTS'] as const),
  ...(['_NET_MOVERESIZE_WINDOW', '_NET_SUPPORTING_WM_CHECK'] as const),
  ...(['_NET_WM_DESKTOP', '_NET_WM_NAME', '_NET_WM_PID', '_NET_WM_PING', '_NET_WM_STATE'] as const),
  ...(['_NET_WM_STATE_FULLSCREEN', '_NET_WM_STATE_HIDDEN'] as const),
  ...(['_NET_WM_STATE_MAXIMIZED_HORZ', '_NET_WM_STATE_MAXIMIZED_VERT'] as const),
  ...(['_NET_WM_WINDOW_TYPE', '_NET_WM_WINDOW_TYPE_DIALOG', ...MENU_TYPES, ...FURNITURE_TYPES] as const),
];

export type AtomName = (typeof ATOM_NAMES)[number];
