alter table versions add column archived smallint not null default 0;
create index versions_archived on versions (workspace, damaged, id) where archived = 1;
