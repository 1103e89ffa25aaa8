alter table envelope
  add column verdict text,  -- the scanner's, when it came in
  add column thread int,  -- the number of its thread's first envelope
  add column topic text,  -- a digest of the task that it names, by which WOUF's envelopes are threaded
  add column made text;  -- the page or task that applying made
create index on envelope (organisation_id, team_id, thread, number) where thread is not null;
create index on envelope (organisation_id, team_id, topic, number) where topic is not null;

-- Set for a page that a peer has sent. It copies a member of the page's first entry.
alter table knowledge_page add column peer text;
