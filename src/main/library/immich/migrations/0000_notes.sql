CREATE TABLE `albums` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`listed_as` text
);
--> statement-breakpoint
CREATE TABLE `assets` (
	`id` text PRIMARY KEY NOT NULL,
	`photo_id` text NOT NULL,
	`sha1` text NOT NULL,
	`updated_at` integer NOT NULL,
	`status` text NOT NULL,
	`trashing_as` text,
	`sent_here` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `assets_by_sha1` ON `assets` (`sha1`);--> statement-breakpoint
CREATE TABLE `members` (
	`album_id` text NOT NULL,
	`asset_id` text NOT NULL,
	PRIMARY KEY(`album_id`, `asset_id`)
);
--> statement-breakpoint
CREATE INDEX `members_by_asset` ON `members` (`asset_id`);--> statement-breakpoint
CREATE TABLE `operations` (
	`id` text PRIMARY KEY NOT NULL,
	`commit` text NOT NULL,
	`sha1` text NOT NULL,
	`sha256` text NOT NULL,
	`size` integer NOT NULL,
	`earlier_id` text,
	`asset_id` text,
	`outcome` text
);
--> statement-breakpoint
CREATE TABLE `photos` (
	`id` text PRIMARY KEY NOT NULL,
	`revision` integer NOT NULL,
	`record` text NOT NULL,
	`albums` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `photos_by_revision` ON `photos` (`revision`);--> statement-breakpoint
CREATE TABLE `progress` (
	`id` integer PRIMARY KEY NOT NULL,
	`epoch` text NOT NULL,
	`listed_at` integer NOT NULL,
	`changed_at` integer NOT NULL,
	`trash_days` integer NOT NULL
);
