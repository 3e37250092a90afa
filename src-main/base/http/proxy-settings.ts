import { BlockList, isIP } from 'node:net';

/** A system's proxy. `http` and `https` are each a host and port. `script` is the address of a PAC script, which wins. */
export type ProxySettings = { script?: string; http?: string; https?: string; exceptions: string[] };

const DOTLESS_NAMES = '<local>';

const fieldsOf = (text: string, line: RegExp): Record<string, string> =>
  Object.fromEntries([...text.matchAll(line)].map(([, name, value]) => [name, value?.trim()]));

/** From `scutil --proxy`. */
export function macSettings(text: string): ProxySettings {
  // Deeper lines hold the exceptions, and the settings of each network interface.
  const fields = fieldsOf(text, /^ {2}(\w+) : (.*)/gm);
  const proxy = (kind: string) =>
    fields[`${kind}Enable`] === '1' ? `${fields[`${kind}Proxy`]}:${fields[`${kind}Port`]}` : undefined;
  const listed = Object.values(fieldsOf(/^ {2}ExceptionsList[^}]*/m.exec(text)?.[0] ?? '', /^ +(\d+) : (.*)/gm));
  return {
    script: fields.ProxyAutoConfigEnable === '1' ? fields.ProxyAutoConfigURLString : undefined,
    http: proxy('HTTP'),
    https: proxy('HTTPS'),
    exceptions: fields.ExcludeSimpleHostnames === '1' ? [...listed, DOTLESS_NAMES] : listed,
  };
}

/** From `reg query` on the user's Internet Settings. `ProxyServer` is one proxy, or a list such as `http=a:80;https=b:80`. */
export function windowsSettings(text: string): ProxySettings {
  const {
    AutoConfigURL,
    ProxyEnable,
    ProxyServer = '',
    ProxyOverride = '',
  } = fieldsOf(text, /^ +(\w+) +REG_\w+ +(.*)/gm);
  const servers = ProxyEnable === '0x1' ? ProxyServer.replace(/https?:\/\/|\//g, '') : '';
  const { http, https } = servers.includes('=')
    ? fieldsOf(servers, /(\w+)=([^;]*)/g)
    : { http: servers, https: servers };
  return { script: AutoConfigURL, http, https, exceptions: ProxyOverride.split(/[;\s]+/).filter(Boolean) };
}

/** From `gsettings list-recursively org.gnome.system.proxy`. */
export function gnomeSettings(text: string): ProxySettings {
  const fields = fieldsOf(text.replaceAll("'", ''), /^org\.gnome\.system\.proxy[. ](\w+ (?:host|port)|\S+) (.*)/gm);
  if (fields.mode !== 'manual')
    return { script: fields.mode === 'auto' ? fields['autoconfig-url'] : undefined, exceptions: [] };
  const proxy = (kind: string) => fields[`${kind} host`] && `${fields[`${kind} host`]}:${fields[`${kind} port`]}`;
  // For GNOME a name stands for the names under it too.
  const names = fields['ignore-hosts']?.match(/[^[\], ]+/g) ?? [];
  return {
    http: proxy('http'),
    https: proxy('https') || proxy('http'),
    exceptions: names.flatMap((name) => [name, `*.${name}`]),
  };
}

/** macOS leaves out the zeros, as in `169.254/16`. */
function isInRange(address: string, start: string, bits: number): boolean {
  if (isIP(address) !== 4 || bits > 32) return false;
  const range = new BlockList();
  const whole = [...start.split('.'), 0, 0, 0].slice(0, 4).join('.');
  if (isIP(whole) === 4) range.addSubnet(whole, bits);
  return range.check(address);
}

function isExcepted({ hostname, host }: URL, exception: string): boolean {
  if (exception === DOTLESS_NAMES) return !/[.:]/.test(hostname);
  const [, start, bits] = /^([\d.]+)\/(\d+)$/.exec(exception) ?? [];
  if (start) return isInRange(hostname, start, Number(bits));
  const wildcards = exception.replace(/^\w+:\/\//, '').replace(/^\./, '*.');
  const pattern = new RegExp(`^${wildcards.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '.*')}$`, 'i');
  return pattern.test(hostname) || pattern.test(host);
}

export function fixedRoute({ http, https, exceptions }: ProxySettings, url: URL): string {
  const proxy = url.protocol === 'https:' ? https : http;
  return proxy && !exceptions.some((exception) => isExcepted(url, exception)) ? `PROXY ${proxy}` : 'DIRECT';
}
