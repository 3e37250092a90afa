const LEFT_OUT = [
  // Hidden, which takes in LibreOffice's locks and the drafts of Dropbox, Drive, iCloud, Syncthing and Vim.
  /^\./,
  /^(?:node_modules|__MACOSX|\$RECYCLE\.BIN|System Volume Information|desktop\.ini|Thumbs\.db|Icon\r)$/,
  // Office's lock files, and editors' backups.
  /^~\$|~$|^#.*#$/,
  // Half-written downloads and saves.
  /\.(?:tmp|temp|part|partial|crdownload|crswap|download|driveupload|drivedownload|!sync|swp)$|___jb_\w+___$/,
];

const ANY = new RegExp(LEFT_OUT.map(({ source }) => source).join('|'), 'i');

/** For the name of one file or folder. These are nobody's documents, so they go unmentioned. */
export const isLeftOut = (name: string): boolean => ANY.test(name);
