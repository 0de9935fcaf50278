alter table workspaces add column clock text, add column logged bigint not null default 0;

create table pending_objects (
  workspace bigint not null,
  object text collate "C" not null,
  state text not null,
  primary key (workspace, object)
);
insert into pending_objects select workspace, object, 'staged' from loose_blocks;
