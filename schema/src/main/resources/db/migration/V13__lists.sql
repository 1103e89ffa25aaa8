-- What the overview lists as refused.
create index run_refused on run (organisation_id, team_id, started_at)
  where status = 'LIMITED' or hosts like '%"allowed":false%';
