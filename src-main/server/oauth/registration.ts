import type Provider from 'oidc-provider';
import * as z from 'zod';
import { newSecret } from '../secrets.ts';
import type { OAuthRecords } from './records.ts';

/** A client is kept for good once someone has consented to it. */
const UNUSED_SECONDS = 86_400;

/** All else is dropped, so that no client can name an address for this server to fetch. */
const registration = z.object({
  client_name: z
    .string()
    .nullish()
    .transform((name) => [...(name ?? '').replace(/[\p{Cc}\p{Cf}\p{Cs}]/gu, '').trim()].slice(0, 60).join('')),
  redirect_uris: z.array(z.string().max(500)).min(1).max(10),
});

const refused = (error: string, error_description: string): Response =>
  Response.json({ error, error_description }, { status: 400 });

/** Dynamic registration (RFC 7591). Every client is made a public one: PKCE protects it, and there is no secret to keep. */
export async function register(provider: Provider, records: OAuthRecords, body: unknown): Promise<Response> {
  const { data, error } = registration.safeParse(body);
  if (error) return refused('invalid_client_metadata', z.prettifyError(error));
  const client = { ...data, client_name: data.client_name || 'An unnamed app', client_id: newSecret() };
  try {
    await provider.Client.validate(client);
  } catch (invalid) {
    return refused('invalid_redirect_uri', (invalid as { error_description: string }).error_description);
  }
  await records.save('Client', client.client_id, client, UNUSED_SECONDS);
  const terms = {
    token_endpoint_auth_method: 'none',
    grant_types: ['authorization_code', 'refresh_token'],
    response_types: ['code'],
  };
  return Response.json({ ...client, ...terms }, { status: 201, headers: { 'cache-control': 'no-store' } });
}
