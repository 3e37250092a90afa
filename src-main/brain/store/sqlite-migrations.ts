/** Append only: a released script never changes. */
export const sqliteMigrations = [
  `create table spaces (
     id integer primary key autoincrement, company text not null, domain text not null, kind text not null,
     items integer not null, chunks integer not null, terms integer not null,
     unique (company, domain, kind)
   ) strict;

   create table chunks (
     id integer primary key autoincrement, company text not null, space integer not null, item integer not null,
     thread text, position integer not null, terms text not null, text text not null
   ) strict;
   create index chunks_by_item on chunks (space, item);
   create index chunks_by_thread on chunks (space, thread, position) where thread is not null;

   create virtual table chunk_index using fts5(terms, content='', detail=none, columnsize=0, tokenize=ascii);
   insert into chunk_index (chunk_index, rank) values ('secure-delete', 1);

   create table vectors (
     company text not null, chunk integer not null references chunks on delete cascade, model text not null,
     space integer not null, vector blob not null,
     primary key (chunk, model)
   ) strict;
   create index vectors_in_order on vectors (company, model, chunk);

   create table index_leases (
     company text not null, model text not null, holder text not null, expires_at text not null,
     primary key (company, model)
   ) strict;

   create table memories (
     seq integer primary key autoincrement, company text not null, id text not null, domain text not null,
     hash text not null, tier integer not null, superseded integer not null,
     author text, author_key text, source text, occurred_at text,
     created_at text not null, created_by text, client text not null,
     tags text not null, tag_keys text not null, metadata text, content text not null,
     unique (id, company), unique (hash, company, domain)
   ) strict;
   create index memories_by_domain on memories (company, domain, seq);
   create index memories_newest on memories (company, seq);
   create index memories_by_author on memories (company, domain, author_key) where author_key is not null;
   create index memories_by_date on memories (company, domain, coalesce(occurred_at, created_at));
   create index memories_pinned on memories (company, domain, tier, seq) where tier < 2;

   create table links (
     company text not null, from_seq integer not null references memories on delete cascade,
     to_seq integer not null references memories on delete cascade, relation text not null,
     created_by text, primary key (from_seq, to_seq, relation)
   ) strict;
   create index links_by_target on links (to_seq);

   create table facts (
     seq integer primary key autoincrement, company text not null, id text not null, domain text not null,
     subject text not null, predicate text not null, object text not null,
     subject_key text not null, predicate_key text not null, object_key text not null,
     valid_from text, valid_to text, memory_seq integer references memories,
     created_at text not null, created_by text, client text not null,
     unique (id, company)
   ) strict;
   create index facts_by_subject on facts (subject_key, predicate_key, object_key);
   create index facts_by_object on facts (object_key);
   create index facts_by_memory on facts (memory_seq);

   create table docs (
     seq integer primary key autoincrement, company text not null, domain text not null,
     path text not null, path_key text not null, title text, revision integer not null, updated_at text not null,
     unique (company, domain, path_key)
   ) strict;

   create table doc_revisions (
     company text not null, doc_seq integer not null references docs on delete cascade, revision integer not null,
     created_at text not null, created_by text, client text not null, title text, content text not null,
     primary key (doc_seq, revision)
   ) strict;

   create table doc_links (
     company text not null, from_seq integer not null references docs on delete cascade,
     to_seq integer not null references docs on delete cascade, type text not null,
     created_by text, primary key (from_seq, to_seq, type)
   ) strict;
   create index doc_links_by_target on doc_links (to_seq);

   create table doc_moves (
     company text not null, domain text not null, path_key text not null,
     doc_seq integer not null references docs on delete cascade,
     primary key (company, domain, path_key)
   ) strict;
   create index doc_moves_by_doc on doc_moves (doc_seq);`,

  `alter table memories add column retired_at text;
   alter table memories add column accented text not null default '';
   alter table facts add column triple_key text not null default '';
   alter table facts add column place text not null default '';
   alter table facts add column replaces_from text;
   alter table facts add column ended_by text;
   alter table facts add column valid_to_before text;
   drop index facts_by_subject;
   drop index facts_by_object;
   create index facts_by_start on facts (valid_from);

   -- Only replaces could end one value at the very instant at which another was stored and began.
   update facts set ended_by = later.id from facts as later
     where later.company = facts.company and later.domain = facts.domain and later.subject_key = facts.subject_key
       and later.predicate_key = facts.predicate_key and later.object_key <> facts.object_key
       and later.valid_from = facts.valid_to and later.created_at = facts.valid_to;
   update facts set replaces_from = valid_from where id in (select ended_by from facts);
   drop index facts_by_start;
   create index facts_by_subject on facts (subject_key, company, place, seq);
   create index facts_by_object on facts (object_key, company, place, seq);
   create index facts_by_relation on facts (subject_key, predicate_key, company, replaces_from);
   create index facts_by_triple on facts (triple_key, company, coalesce(valid_to, ''), place, seq);
   create index facts_by_ender on facts (ended_by) where ended_by is not null;

   create table to_rekey (company text primary key) strict;
   insert into to_rekey select distinct company from spaces;

   insert into chunk_index (chunk_index, rank) values ('secure-delete', 0);`,

  `alter table chunks add column lane integer not null default 0;
   alter table chunks add column plain text;
   alter table chunks add column heading text;
   alter table chunks add column table_header text;
   create index chunks_in_lane on chunks (lane, company, id);

   create table index_progress (
     company text not null, model text not null, lane integer not null, chunk integer not null,
     primary key (company, model, lane)
   ) strict;
   insert into index_progress select company, model, 0, max(chunk) from vectors group by company, model;

   create table docs_to_recut (company text not null, doc_seq integer primary key references docs on delete cascade) strict;
   insert into docs_to_recut select company, seq from docs;
   drop index vectors_in_order;`,

  `alter table memories add column due text;
   alter table memories add column owner text;
   alter table memories add column done_at text;
   create index memories_open on memories (company, due, seq, domain) where due is not null and done_at is null and superseded = 0;
   create index memories_done on memories (company, domain, done_at, seq) where done_at is not null;
   create index memories_by_storing on memories (domain, company, created_at, seq);
   create index docs_by_update on docs (domain, company, updated_at);
   create index facts_by_storing on facts (domain, company, created_at) where memory_seq is null;

   create table review_pairs (
     company text not null, domain text not null, older_seq integer not null references memories on delete cascade,
     newer_seq integer not null references memories on delete cascade, waiting integer not null default 1,
     primary key (newer_seq, older_seq)
   ) strict;
   create index review_pairs_by_older on review_pairs (older_seq);
   create index review_pairs_waiting on review_pairs (company, newer_seq, older_seq, domain) where waiting = 1;

   create table memories_to_compare (
     company text not null, domain text not null, memory_seq integer primary key references memories on delete cascade
   ) strict;
   insert into memories_to_compare select company, domain, seq from memories where superseded = 0;

   create table rulings (
     company text not null, domain text not null, memory_seq integer primary key references memories on delete cascade,
     task_key text not null, task text not null, details text not null
   ) strict;
   create index rulings_by_task on rulings (task_key, company);`,

  `create table erasures (
     seq integer primary key autoincrement, company text not null, domain text not null, at text not null,
     account text not null, ids text not null, memories integer not null, facts integer not null, docs integer not null
   ) strict;
   create index erasures_in_order on erasures (company, seq);`,

  `alter table docs add column origin text;
   alter table docs add column date text;
   alter table docs add column tags text;
   alter table docs add column aliases text;
   alter table docs add column pages text;
   alter table docs add column mentions text;
   alter table docs add column retired_at text;
   alter table chunks add column page integer;
   alter table doc_revisions add column from_file integer not null default 0;
   update doc_revisions set from_file = 1 where client in ('import', 'Frame Companion');

   create table source_files (
     company text not null, domain text not null, source text not null, file text not null, stamp text not null, notes text,
     primary key (source, company, file)
   ) strict;
   create index source_files_noted on source_files (source, company, file) where notes is not null;

   create table source_docs (
     id integer primary key autoincrement, company text not null, domain text not null, source text not null, file text not null, key text not null,
     doc_seq integer references docs on delete set null, stamp text not null, hash text not null, placed text,
     targets text not null default '[]', state text not null,
     unique (source, company, file, key)
   ) strict;
   create index source_docs_by_doc on source_docs (doc_seq);
   create index source_docs_deleted on source_docs (source, company, doc_seq) where doc_seq is null;
   create index source_docs_by_state on source_docs (source, company, state, hash);`,
];
