/** Who is calling a shared server, and what they may do there. The local brain and the server's own commands have none. */
export type Member = {
  account: string;
  erasesAnything: boolean;
  /** The company's restricted domains, and those of them that this member is not admitted to. */
  restricted: string[];
  hidden: string[];
};
