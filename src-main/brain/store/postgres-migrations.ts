/**
 * Append only: a released script never changes. `plain` text compares by code point, as SQLite's does. An object's key
 * can be too long for a B-tree. Statistics would keep samples of erased text, and would take a new company to have no
 * rows, so that finding a memory by its id read all of that company's.
 */
export const postgresMigrations = [
  `create domain plain as text collate "C";

   create table spaces (
     id bigint generated always as identity primary key, company plain not null, domain plain not null,
     kind plain not null, items bigint not null, chunks bigint not null, terms bigint not null,
     unique (company, domain, kind)
   );

   create table chunks (
     id bigint generated always as identity primary key, company plain not null, space bigint not null,
     item bigint not null, thread plain, position bigint not null, terms plain not null, text plain not null
   );
   create index chunks_by_item on chunks (space, item);
   create index chunks_by_thread on chunks (space, thread, position) where thread is not null;
   alter table chunks alter terms set statistics 0, alter text set statistics 0;

   create table postings (
     space bigint not null, block integer not null, term plain not null, bits bit(512) not null,
     primary key (space, term, block)
   ) with (fillfactor = 90);

   create extension if not exists vector schema public;

   create table vectors (
     company plain not null, chunk bigint not null references chunks on delete cascade, model plain not null,
     space bigint not null, vector halfvec not null,
     primary key (chunk, model)
   );
   create index vectors_in_order on vectors (company, model, chunk);
   create index vectors_by_space on vectors (space, model);
   alter table vectors alter vector set storage main;

   create table index_leases (
     company plain not null, model plain not null, holder plain not null, expires_at plain not null,
     primary key (company, model)
   );

   create table memories (
     seq bigint generated always as identity primary key, company plain not null, id plain not null,
     domain plain not null, hash plain not null, tier bigint not null, superseded bigint not null,
     author plain, author_key plain, source plain, occurred_at plain,
     created_at plain not null, created_by plain, client plain not null,
     tags plain not null, tag_keys plain not null, metadata plain, content plain not null,
     unique (id, company), unique (hash, company, domain)
   );
   create index memories_by_domain on memories (company, domain, seq);
   create index memories_newest on memories (company, seq);
   create index memories_by_author on memories (company, domain, author_key) where author_key is not null;
   create index memories_by_date on memories (company, domain, coalesce(occurred_at, created_at));
   create index memories_pinned on memories (company, domain, tier, seq) where tier < 2;
   alter table memories alter content set statistics 0, alter metadata set statistics 0, alter company set statistics 0;

   create table links (
     company plain not null, from_seq bigint not null references memories on delete cascade,
     to_seq bigint not null references memories on delete cascade, relation plain not null,
     created_by text, primary key (from_seq, to_seq, relation)
   );
   create index links_by_target on links (to_seq);

   create table facts (
     seq bigint generated always as identity primary key, company plain not null, id plain not null,
     domain plain not null, subject plain not null, predicate plain not null, object plain not null,
     subject_key plain not null, predicate_key plain not null, object_key plain not null,
     valid_from plain, valid_to plain, memory_seq bigint references memories,
     created_at plain not null, created_by plain, client plain not null,
     unique (id, company)
   );
   create index facts_by_subject on facts (subject_key);
   create index facts_by_object on facts using hash (object_key);
   create index facts_by_memory on facts (memory_seq);

   create table docs (
     seq bigint generated always as identity primary key, company plain not null, domain plain not null,
     path plain not null, path_key plain not null, title plain, revision bigint not null, updated_at plain not null,
     unique (company, domain, path_key)
   );

   create table doc_revisions (
     company plain not null, doc_seq bigint not null references docs on delete cascade, revision bigint not null,
     created_at plain not null, created_by plain, client plain not null, title plain, content plain not null,
     primary key (doc_seq, revision)
   );
   alter table doc_revisions alter content set statistics 0;

   create table doc_links (
     company plain not null, from_seq bigint not null references docs on delete cascade,
     to_seq bigint not null references docs on delete cascade, type plain not null,
     created_by text, primary key (from_seq, to_seq, type)
   );
   create index doc_links_by_target on doc_links (to_seq);

   create table doc_moves (
     company plain not null, domain plain not null, path_key plain not null,
     doc_seq bigint not null references docs on delete cascade,
     primary key (company, domain, path_key)
   );
   create index doc_moves_by_doc on doc_moves (doc_seq);`,

  `alter table memories add retired_at plain, add accented plain not null default '';
   alter table facts add triple_key plain not null default '', add place plain not null default '',
     add replaces_from plain, add ended_by plain, add valid_to_before plain;
   drop index facts_by_subject, facts_by_object;

   -- Only replaces could end one value at the very instant at which another was stored and began.
   update facts set ended_by = later.id from facts as later
     where later.company = facts.company and later.domain = facts.domain and later.subject_key = facts.subject_key
       and later.predicate_key = facts.predicate_key and later.object_key <> facts.object_key
       and later.valid_from = facts.valid_to and later.created_at = facts.valid_to;
   update facts set replaces_from = valid_from where id in (select ended_by from facts);
   update facts set subject_key = left(subject_key, 100), predicate_key = left(predicate_key, 100), object_key = left(object_key, 100)
     where length(subject_key || predicate_key || object_key) > 100;
   create index facts_by_subject on facts (subject_key, company, place, seq);
   create index facts_by_object on facts (object_key, company, place, seq);
   create index facts_by_relation on facts (subject_key, predicate_key, company, replaces_from);
   create index facts_by_triple on facts (triple_key, company, coalesce(valid_to, ''), place, seq);
   create index facts_by_ender on facts (ended_by) where ended_by is not null;

   create table to_rekey (company plain primary key);
   insert into to_rekey select distinct company from spaces;`,

  `alter table chunks add lane bigint not null default 0, add plain plain, add heading plain, add table_header plain;
   alter table chunks alter plain set statistics 0, alter heading set statistics 0, alter table_header set statistics 0;
   create index chunks_in_lane on chunks (lane, company, id);

   create table index_progress (
     company plain not null, model plain not null, lane bigint not null, chunk bigint not null,
     primary key (company, model, lane)
   );
   insert into index_progress select company, model, 0, max(chunk) from vectors group by company, model;

   create table docs_to_recut (company plain not null, doc_seq bigint primary key references docs on delete cascade);
   insert into docs_to_recut select company, seq from docs;
   drop index vectors_in_order;`,

  `alter table memories add due plain, add owner plain, add done_at plain;
   alter table memories alter owner set statistics 0;
   create index memories_open on memories (company, due, seq, domain) where due is not null and done_at is null and superseded = 0;
   create index memories_done on memories (company, domain, done_at, seq) where done_at is not null;
   create index memories_by_storing on memories (domain, company, created_at, seq);
   create index docs_by_update on docs (domain, company, updated_at);
   create index facts_by_storing on facts (domain, company, created_at) where memory_seq is null;

   create table review_pairs (
     company plain not null, domain plain not null, older_seq bigint not null references memories on delete cascade,
     newer_seq bigint not null references memories on delete cascade, waiting bigint not null default 1,
     primary key (newer_seq, older_seq)
   );
   create index review_pairs_by_older on review_pairs (older_seq);
   create index review_pairs_waiting on review_pairs (company, newer_seq, older_seq, domain) where waiting = 1;

   create table memories_to_compare (
     company plain not null, domain plain not null, memory_seq bigint primary key references memories on delete cascade
   );
   insert into memories_to_compare select company, domain, seq from memories where superseded = 0;

   create table rulings (
     company plain not null, domain plain not null, memory_seq bigint primary key references memories on delete cascade,
     task_key plain not null, task plain not null, details plain not null
   );
   create index rulings_by_task on rulings (task_key, company);
   alter table rulings alter task set statistics 0, alter details set statistics 0;`,

  `create table erasures (
     seq bigint generated always as identity primary key, company plain not null, domain plain not null, at plain not null,
     account plain not null, ids text not null, memories bigint not null, facts bigint not null, docs bigint not null
   );
   create index erasures_in_order on erasures (company, seq);`,

  `alter table docs add origin text, add date plain, add tags text, add aliases text, add pages text, add mentions text,
     add retired_at plain;
   alter table chunks add page bigint;
   alter table doc_revisions add from_file bigint not null default 0;
   update doc_revisions set from_file = 1 where client in ('import', 'Frame Companion');

   create table source_files (
     company plain not null, domain plain not null, source plain not null, file plain not null, stamp plain not null, notes text,
     primary key (source, company, file)
   );
   create index source_files_noted on source_files (source, company, file) where notes is not null;

   create table source_docs (
     id bigint generated always as identity primary key, company plain not null, domain plain not null, source plain not null,
     file plain not null, key plain not null, doc_seq bigint references docs on delete set null, stamp plain not null,
     hash plain not null, placed plain, targets text not null default '[]', state plain not null,
     unique (source, company, file, key)
   );
   create index source_docs_by_doc on source_docs (doc_seq);
   create index source_docs_deleted on source_docs (source, company, doc_seq) where doc_seq is null;
   create index source_docs_by_state on source_docs (source, company, state, hash);`,
];
