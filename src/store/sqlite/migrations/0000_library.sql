CREATE TABLE `blocks` (
	`workspace` integer NOT NULL,
	`version_id` text NOT NULL,
	`ordinal` integer NOT NULL,
	`sha256` text NOT NULL,
	`object` text NOT NULL,
	`object_size` integer NOT NULL,
	`offset` integer NOT NULL,
	`size` integer NOT NULL,
	PRIMARY KEY(`workspace`, `version_id`, `ordinal`)
);
--> statement-breakpoint
CREATE INDEX `blocks_by_hash` ON `blocks` (`workspace`,`sha256`);--> statement-breakpoint
CREATE INDEX `blocks_by_object` ON `blocks` (`workspace`,`object`);--> statement-breakpoint
CREATE TABLE `changes` (
	`workspace` integer NOT NULL,
	`position` integer NOT NULL,
	`mark` text NOT NULL,
	`photo_id` text NOT NULL,
	`made_at` integer NOT NULL,
	PRIMARY KEY(`workspace`, `position`)
);
--> statement-breakpoint
CREATE TABLE `loose_blocks` (
	`workspace` integer NOT NULL,
	`sha256` text NOT NULL,
	`object` text NOT NULL,
	`object_size` integer NOT NULL,
	`offset` integer NOT NULL,
	`size` integer NOT NULL,
	PRIMARY KEY(`workspace`, `sha256`)
);
--> statement-breakpoint
CREATE INDEX `loose_blocks_by_object` ON `loose_blocks` (`workspace`,`object`);--> statement-breakpoint
CREATE TABLE `members` (
	`workspace` integer NOT NULL,
	`user_name` text NOT NULL,
	`role` text NOT NULL,
	PRIMARY KEY(`workspace`, `user_name`)
);
--> statement-breakpoint
CREATE TABLE `operations` (
	`workspace` integer NOT NULL,
	`id` text NOT NULL,
	`version_id` text NOT NULL,
	`conflict` integer NOT NULL,
	PRIMARY KEY(`workspace`, `id`)
);
--> statement-breakpoint
CREATE INDEX `operations_by_version` ON `operations` (`workspace`,`version_id`);--> statement-breakpoint
CREATE TABLE `photos` (
	`workspace` integer NOT NULL,
	`id` text NOT NULL,
	`album` text NOT NULL,
	`name` text NOT NULL,
	`version_id` text NOT NULL,
	`restores` integer NOT NULL,
	`separated_with` text,
	`position` integer NOT NULL,
	PRIMARY KEY(`workspace`, `id`)
);
--> statement-breakpoint
CREATE UNIQUE INDEX `photos_by_position` ON `photos` (`workspace`,`position`);--> statement-breakpoint
CREATE TABLE `tokens` (
	`workspace` integer NOT NULL,
	`id` text PRIMARY KEY NOT NULL,
	`hash` text NOT NULL,
	`user_name` text NOT NULL,
	`device` text NOT NULL,
	`created_at` integer NOT NULL,
	`revoked_at` integer,
	`position` integer
);
--> statement-breakpoint
CREATE UNIQUE INDEX `tokens_hash_unique` ON `tokens` (`hash`);--> statement-breakpoint
CREATE INDEX `tokens_by_workspace` ON `tokens` (`workspace`);--> statement-breakpoint
CREATE TABLE `users` (
	`name` text PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE `versions` (
	`workspace` integer NOT NULL,
	`id` text NOT NULL,
	`photo_id` text NOT NULL,
	`ordinal` integer NOT NULL,
	`state` text NOT NULL,
	`base_id` text,
	`sha256` text NOT NULL,
	`size` integer NOT NULL,
	`mtime` integer NOT NULL,
	`width` integer,
	`height` integer,
	`taken_at` text NOT NULL,
	`taken_offset` text,
	`created_at` integer NOT NULL,
	`source` text NOT NULL,
	`damaged` integer NOT NULL,
	`trash_reason` text,
	`trashed_at` integer,
	`returns_as` text,
	`pins` text NOT NULL,
	PRIMARY KEY(`workspace`, `id`)
);
--> statement-breakpoint
CREATE INDEX `versions_by_photo` ON `versions` (`workspace`,`photo_id`,`ordinal`);--> statement-breakpoint
CREATE INDEX `versions_in_trash` ON `versions` (`workspace`,`trashed_at`) WHERE state = 'trashed';--> statement-breakpoint
CREATE INDEX `versions_damaged` ON `versions` (`workspace`) WHERE damaged = 1;--> statement-breakpoint
CREATE TABLE `workspaces` (
	`key` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`id` text NOT NULL,
	`retention_days` integer,
	`swept_before` integer DEFAULT 0 NOT NULL,
	`name` text NOT NULL,
	`quota` integer,
	`used` integer DEFAULT 0 NOT NULL,
	`commits` integer DEFAULT 0 NOT NULL,
	`conflicts` integer DEFAULT 0 NOT NULL,
	`leaked` integer DEFAULT 0 NOT NULL,
	`tidied_at` integer NOT NULL,
	`scrubbed_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `workspaces_id_unique` ON `workspaces` (`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `workspaces_name_unique` ON `workspaces` (`name`);