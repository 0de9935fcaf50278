CREATE TABLE `albums` (
	`phone_id` text NOT NULL,
	`path` text NOT NULL,
	`library_album` text NOT NULL,
	`mode` text NOT NULL,
	`keep_days` integer NOT NULL,
	`keep_favourites` integer NOT NULL,
	`offloads` text NOT NULL,
	PRIMARY KEY(`phone_id`, `path`)
);
--> statement-breakpoint
CREATE TABLE `assets` (
	`phone_id` text NOT NULL,
	`path` text NOT NULL,
	`identity` text NOT NULL,
	`size` integer NOT NULL,
	`state` text NOT NULL,
	`version_id` text,
	`preview_sha256` text,
	`origin` text NOT NULL,
	`kept` integer NOT NULL,
	`restores` integer NOT NULL,
	`declined_sha256` text,
	`refusal` text,
	`missing_confirmed` integer NOT NULL,
	PRIMARY KEY(`phone_id`, `path`)
);
--> statement-breakpoint
CREATE INDEX `assets_by_preview` ON `assets` (`preview_sha256`) WHERE preview_sha256 is not null;--> statement-breakpoint
CREATE TABLE `cursors` (
	`library_id` text PRIMARY KEY NOT NULL,
	`cursor` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `deletions` (
	`phone_id` text NOT NULL,
	`identity` text NOT NULL,
	PRIMARY KEY(`phone_id`, `identity`)
);
--> statement-breakpoint
CREATE TABLE `hashes` (
	`phone_id` text NOT NULL,
	`path` text NOT NULL,
	`size` integer NOT NULL,
	`mtime` integer NOT NULL,
	`ctime` integer NOT NULL,
	`trusted` integer NOT NULL,
	`sha256` text NOT NULL,
	`marking` text,
	`comparison` text,
	PRIMARY KEY(`phone_id`, `path`)
);
--> statement-breakpoint
CREATE TABLE `jobs` (
	`position` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`run_id` text NOT NULL,
	`phone_id` text NOT NULL,
	`kind` text NOT NULL,
	`path` text NOT NULL,
	`size` integer NOT NULL,
	`action` text,
	`sent` text,
	`outcome` text,
	`reason` text NOT NULL,
	`freed` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `jobs_by_run` ON `jobs` (`run_id`);--> statement-breakpoint
CREATE INDEX `jobs_unfinished` ON `jobs` (`phone_id`) WHERE action is not null;--> statement-breakpoint
CREATE TABLE `journal` (
	`id` text PRIMARY KEY NOT NULL,
	`phone_id` text NOT NULL,
	`asset` text NOT NULL,
	`replaces` text,
	`settled` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `locations` (
	`location` text PRIMARY KEY NOT NULL,
	`library_id` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `phones` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`kind` text NOT NULL,
	`last_seen_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `photos` (
	`library_id` text NOT NULL,
	`id` text NOT NULL,
	`photo` text NOT NULL,
	PRIMARY KEY(`library_id`, `id`)
);
--> statement-breakpoint
CREATE TABLE `pins` (
	`library_id` text NOT NULL,
	`version_id` text NOT NULL,
	`phone_id` text NOT NULL,
	`path` text NOT NULL,
	`preview_sha256` text NOT NULL,
	`preview_size` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `pins_by_version` ON `pins` (`version_id`);--> statement-breakpoint
CREATE INDEX `pins_by_path` ON `pins` (`path`);--> statement-breakpoint
CREATE TABLE `quarantine` (
	`id` text PRIMARY KEY NOT NULL,
	`phone_id` text NOT NULL,
	`sha256` text NOT NULL,
	`kind` text NOT NULL,
	`file` text NOT NULL,
	`version_id` text,
	`evidence` text NOT NULL,
	`held_at` integer NOT NULL,
	`left_out` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `quarantine_by_content` ON `quarantine` (`phone_id`,`sha256`);--> statement-breakpoint
CREATE TABLE `runs` (
	`id` text PRIMARY KEY NOT NULL,
	`phone_id` text NOT NULL,
	`request` text NOT NULL,
	`state` text NOT NULL,
	`problem` text,
	`started_at` integer NOT NULL,
	`ended_at` integer
);
--> statement-breakpoint
CREATE TABLE `versions` (
	`library_id` text NOT NULL,
	`id` text NOT NULL,
	`photo_id` text NOT NULL,
	`sha256` text NOT NULL,
	`state` text NOT NULL,
	`damaged` integer NOT NULL,
	`restores` integer NOT NULL,
	`album` text NOT NULL,
	`name` text NOT NULL,
	`size` integer NOT NULL,
	`mtime` integer NOT NULL,
	PRIMARY KEY(`id`, `library_id`)
);
--> statement-breakpoint
CREATE INDEX `versions_by_content` ON `versions` (`sha256`);--> statement-breakpoint
CREATE INDEX `versions_not_current` ON `versions` (`state`) WHERE state <> 'current';