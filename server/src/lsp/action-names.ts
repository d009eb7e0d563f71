/** Makes a fix through our writer. Its arguments are the file's path and the fix's title. */
export const APPLY_FIX = 'dsh.server.applyFix';

/** Has the editor make an edit. Its arguments are the edit and its title. */
export const APPLY_EDIT = 'dsh.server.applyEdit';

export const FIX_ALL = 'source.fixAll.dsh';
