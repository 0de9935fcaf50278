alter table photos add column also_in text;

create table album_changes (
  workspace bigint not null,
  id text collate "C" not null,
  ordinal integer not null,
  "from" text,
  "to" text,
  position bigint not null,
  primary key (workspace, id)
);
