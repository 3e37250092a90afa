import { expect, test } from 'vitest';
import { fixedRoute, gnomeSettings, macSettings, windowsSettings } from '../../src-main/base/http/proxy-settings.ts';

const MAC = `<dictionary> {
  ExceptionsList : <array> {
    0 : *.inside.test
    1 : 10.1/16
  }
  ExcludeSimpleHostnames : 1
  HTTPEnable : 0
  HTTPSEnable : 1
  HTTPSPort : 3128
  HTTPSProxy : proxy.test
  ProxyAutoConfigEnable : 0
  ProxyAutoConfigURLString : http://old.test/proxy.pac
  __SCOPED__ : <dictionary> {
    en1 : <dictionary> {
      HTTPSProxy : other.test
    }
  }
}`;

const registry = (values: object) =>
  Object.entries(values)
    .map(([name, value]) => `    ${name}    REG_SZ    ${value}\r\n`)
    .join('');

const WINDOWS = registry({
  ProxyEnable: '0x1',
  ProxyServer: 'https=proxy.test:3128;socks=s.test:1',
  ProxyOverride: '*.inside.test; 10.1.*;<local>',
});

const GNOME = `org.gnome.system.proxy autoconfig-url ''
org.gnome.system.proxy ignore-hosts ['inside.test', '10.1.0.0/16', 'intranet', '::1']
org.gnome.system.proxy mode 'manual'
org.gnome.system.proxy.http host ''
org.gnome.system.proxy.http port 8080
org.gnome.system.proxy.https host 'proxy.test'
org.gnome.system.proxy.https port 3128
`;

test.for([
  ['macOS', macSettings(MAC)],
  ['Windows', windowsSettings(WINDOWS)],
  ['GNOME', gnomeSettings(GNOME)],
] as const)('the proxy and its exceptions are read on %s', ([, settings]) => {
  const proxied = ['https://brain.test', 'https://notinside.test', 'https://10.2.0.1', 'https://[2001:db8::1]'];
  const direct = ['https://wiki.inside.test:8443', 'https://10.1.4.4', 'https://intranet', 'http://brain.test'];
  for (const url of proxied) expect(fixedRoute(settings, new URL(url)), url).toBe('PROXY proxy.test:3128');
  for (const url of direct) expect(fixedRoute(settings, new URL(url)), url).toBe('DIRECT');
  expect(settings.script).toBeUndefined();
});

test('a proxy that is switched off, or a system that says nothing, means none', () => {
  const off = [windowsSettings(WINDOWS.replace('0x1', '0x0')), gnomeSettings(GNOME.replace('manual', 'none'))];
  for (const settings of [...off, macSettings(''), windowsSettings(''), gnomeSettings('')])
    expect(fixedRoute(settings, new URL('https://brain.test'))).toBe('DIRECT');
});

test('the address of a script is read', () => {
  expect(macSettings(MAC.replace('ConfigEnable : 0', 'ConfigEnable : 1')).script).toBe('http://old.test/proxy.pac');
  expect(windowsSettings(registry({ AutoConfigURL: 'http://pac.test/a.pac' })).script).toBe('http://pac.test/a.pac');
});
