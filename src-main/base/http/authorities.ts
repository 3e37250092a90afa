import { readFile } from 'node:fs/promises';
import tls from 'node:tls';

/** Debian's and Red Hat's. Node 20 cannot ask the system, and some builds of later ones look in a folder of their own. */
const LINUX_BUNDLES = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt'];

/** Trusts Node's own certificate authorities, the system's, and those in `extraFile`. */
export async function trustedAuthorities(extraFile?: string): Promise<tls.SecureContext> {
  const files = extraFile ? [...LINUX_BUNDLES, extraFile] : LINUX_BUNDLES;
  const bundles = await Promise.all(files.map((file) => readFile(file, 'utf8').catch(() => '')));
  const ofNode = tls.getCACertificates
    ? [...tls.getCACertificates(), ...tls.getCACertificates('system')]
    : tls.rootCertificates;
  return tls.createSecureContext({ ca: [...ofNode, ...bundles.filter(Boolean)] });
}
