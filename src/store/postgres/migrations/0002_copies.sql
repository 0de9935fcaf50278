alter table versions add column purge_seen_at bigint;
create index versions_by_hash on versions (workspace, sha256);

create table backup_folders (folder text primary key);
