import type { ErrorReport } from '../base/errors.ts';

const ADMIN = 'whoever runs your team’s server';
const WORK_ACCOUNT = 'Sign in again, and choose your work account.';

/** These failures advise a model or a terminal, and the window has a plainer way. */
const FIXES: Record<string, string> = {
  'access.company-needed': `Ask ${ADMIN} for the address that ends with your company’s name.`,
  'access.scope': `Ask ${ADMIN} for more access.`,
  'arguments.invalid': 'Correct it and try again.',
  'auth.abandoned': 'Sign in again when you are ready.',
  'auth.declined': 'Sign in again when you are ready.',
  'auth.key-required': `Ask ${ADMIN} for a key, and enter it in Settings.`,
  'auth.sign-in-required': 'Sign in with Google, on Home or in Settings.',
  'auth.unverified-email': WORK_ACCOUNT,
  'auth.wrong-domain': WORK_ACCOUNT,
  'bridge.insecure': 'Use the address that starts with https://.',
  'bridge.not-a-brain': `Check the address with ${ADMIN}.`,
  'bridge.unauthorized': `Check that the key is whole, or ask ${ADMIN} for a new one.`,
  'bridge.unreachable': 'Check the address and your network or VPN, then try again.',
  'credential.invalid': `Check that the key is whole, or ask ${ADMIN} for a new one.`,
  'credential.other-server': `Join with that address, or tell ${ADMIN}.`,
  'credential.revoked': `Ask ${ADMIN} for a new key.`,
  'doc.exists': 'Choose another name.',
  'doc.has-children': 'Tick the box to delete those too, or move them first.',
  'doc.not-found': 'It may have been deleted meanwhile.',
  'doc.revision-conflict': 'Copy what you typed, then open the doc again to see what is there now.',
  'document.not-found': 'It may have been moved or renamed. Open it from its new place.',
  'import.no-content-column': 'Under Options, name the column that holds the text.',
  'import.team-has-it':
    'Your AI apps find them already. Take over only if this computer should keep them up to date instead.',
  'key.not-found': 'It may have been revoked meanwhile.',
  'link.not-found': 'It no longer works, so there is nothing to withdraw.',
  'memory.already-corrected': 'Copy what you typed, then correct the newer version, which is under Links.',
  'memory.not-found': 'It may have been forgotten meanwhile.',
  'persona.folder-missing': 'Choose another in Settings, or clear the field to use the built-in personas.',
  'persona.invalid': 'Correct the folder, or clear it in Settings to use the built-in personas.',
  'pdf.exists': 'Choose another name, or choose that file itself to replace it.',
};

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Someone who fills in a form has not met the tool or the variable behind it. */
const withoutInnerNames = (message: string): string =>
  message
    .replace(/Invalid arguments for \w+: (\w+)[\d.[\]]*:/, (_, field: string) => capitalised(field))
    .replace(/Brain sign-in required: (.)/, (_, first: string) => capitalised(first))
    .replace(/\w+ needs the \w+ scope, and .+ has read\./, 'You can read your team’s brain, but not change it.')
    .replace(/\w+ needs the admin scope, and .+ has write\./, 'Only an admin of your team’s brain can do that.')
    .replace(/, from key:/, ', from ')
    .replace(/^BRAIN_URL /, 'The server address ')
    .replace(' (BRAIN_API_KEY)', '');

/** A failure as the window and the tray say it. */
export const inWindowWords = ({ code, message, fix }: ErrorReport): ErrorReport => ({
  code,
  message: withoutInnerNames(message),
  fix:
    FIXES[code] ??
    fix
      .replace(/ (If calls need longer|A key belongs in|Without the (?:app|team)).*/, '')
      .replace(/^Open Frame Companion and choose (.+) on its Home page/, 'Choose $1 on Home'),
});
