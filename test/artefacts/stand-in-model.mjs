// A model that makes the tool calls listed in one file, in order, and writes each request that it gets to another.
// It speaks OpenAI's Responses API and Gemini's, on loopback.

import { appendFileSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const [port, callsFile, requestsFile] = process.argv.slice(2);
const calls = JSON.parse(readFileSync(callsFile, 'utf8'));

function openAiEvents({ input }) {
  const turn = input.filter(({ type }) => type === 'function_call_output').length;
  const [name, args] = calls[turn] ?? [];
  const item = name
    ? { type: 'function_call', call_id: `call-${turn}`, namespace: 'mcp__frame', name, arguments: JSON.stringify(args) }
    : { type: 'message', role: 'assistant', id: 'end', content: [{ type: 'output_text', text: 'Done.' }] };
  const response = { id: `response-${turn}` };
  return [
    { type: 'response.created', response },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response },
  ];
}

const geminiEvents = () => [
  { candidates: [{ content: { role: 'model', parts: [{ text: 'Done.' }] }, finishReason: 'STOP' }] },
];

createServer(async (request, response) => {
  if (request.method !== 'POST') return response.writeHead(404).end();
  const body = JSON.parse(await text(request));
  appendFileSync(requestsFile, `${JSON.stringify(body)}\n`);
  const events = request.url.endsWith('/responses') ? openAiEvents(body) : geminiEvents();
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
}).listen(Number(port), '127.0.0.1', () => console.error('listening'));
