/** What is kept of a call. It holds none of the user's text. */
export type CallRecord = {
  at: string;
  tool: string;
  client: string;
  ms: number;
  /** `ok`, or an error's code. */
  outcome: string;
  tokens: number;
  memories: string[];
};
