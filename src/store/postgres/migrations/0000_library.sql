-- The same tables as sqlite/schema.ts, which says what the columns mean.

create table workspaces (
  key bigint generated always as identity primary key,
  id text not null unique,
  retention_days integer,
  swept_before bigint not null default 0,
  name text not null unique,
  quota bigint,
  used bigint not null default 0,
  commits bigint not null default 0,
  conflicts bigint not null default 0,
  leaked bigint not null default 0,
  tidied_at bigint not null,
  scrubbed_at bigint not null
);

create table photos (
  workspace bigint not null,
  id text collate "C" not null,
  album text not null,
  name text not null,
  version_id text collate "C" not null,
  restores integer not null,
  separated_with text,
  position bigint not null,
  primary key (workspace, id)
);
create unique index photos_by_position on photos (workspace, position);

create table versions (
  workspace bigint not null,
  id text collate "C" not null,
  photo_id text collate "C" not null,
  ordinal integer not null,
  state text not null,
  base_id text,
  sha256 text not null,
  size bigint not null,
  mtime bigint not null,
  width bigint,
  height bigint,
  taken_at text not null,
  taken_offset text,
  created_at bigint not null,
  source text not null,
  damaged smallint not null,
  trash_reason text,
  trashed_at bigint,
  returns_as text,
  pins text not null,
  primary key (workspace, id)
);
create index versions_by_photo on versions (workspace, photo_id, ordinal);
create index versions_in_trash on versions (workspace, trashed_at) where state = 'trashed';
create index versions_damaged on versions (workspace) where damaged = 1;

create table blocks (
  workspace bigint not null,
  version_id text collate "C" not null,
  ordinal integer not null,
  sha256 text collate "C" not null,
  object text collate "C" not null,
  object_size bigint not null,
  "offset" bigint not null,
  size integer not null,
  primary key (workspace, version_id, ordinal)
);
create index blocks_by_hash on blocks (workspace, sha256);
create index blocks_by_object on blocks (workspace, object);

create table loose_blocks (
  workspace bigint not null,
  sha256 text collate "C" not null,
  object text collate "C" not null,
  object_size bigint not null,
  "offset" bigint not null,
  size integer not null,
  primary key (workspace, sha256)
);
create index loose_blocks_by_object on loose_blocks (workspace, object);

create table operations (
  workspace bigint not null,
  id text collate "C" not null,
  version_id text collate "C" not null,
  conflict smallint not null,
  primary key (workspace, id)
);
create index operations_by_version on operations (workspace, version_id);

create table changes (
  workspace bigint not null,
  position bigint not null,
  mark text not null,
  photo_id text not null,
  made_at bigint not null,
  primary key (workspace, position)
);

create table users (name text primary key);

create table members (
  workspace bigint not null,
  user_name text not null,
  role text not null,
  primary key (workspace, user_name)
);

create table tokens (
  workspace bigint not null,
  id text primary key,
  hash text collate "C" not null unique,
  user_name text not null,
  device text not null,
  created_at bigint not null,
  revoked_at bigint,
  position bigint
);
create index tokens_by_workspace on tokens (workspace);
